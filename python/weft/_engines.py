"""Routing engines that are written in Python."""

from __future__ import annotations

import contextvars
import inspect
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any

from . import _core
from ._errors import InputError, JobFailure
from ._fabric import Fabric
from ._results import Array, FilePath, Record
from ._routing import Routing, blank_table

running_options: contextvars.ContextVar[Record] = contextvars.ContextVar("running_options")


@dataclass
class Engine:
    """A function `route(fabric, table)` or `route(fabric, table, options)`, with a name and promises.

    A bare function serves as an engine too. `table[destination, switch]` is the port by which that row of
    `fabric.switches` sends to that row of `fabric.destinations`. It starts as `blank_table(fabric)`. The
    function fills it in, or returns another table or a Routing, such as that of `assign_lanes`. It raises
    JobFailure to give up. `options` has `lanes` and the other routing options.

    `version` tells a sweep that is resumed from a folder whether the engine has changed.
    """

    function: Callable[..., object]
    name: str = ""
    _: KW_ONLY
    version: str = ""
    promises_deadlock_freedom: bool = False
    promises_connections: bool = False
    promises_level0: bool = False

    def __post_init__(self) -> None:
        self.name = self.name or getattr(getattr(self.function, "func", self.function), "__name__", "python")
        self.version = str(self.version)

    def __call__(self, fabric: Fabric, table: Array, options: Record | None = None) -> object:
        takes_options = any(
            third.kind <= third.POSITIONAL_OR_KEYWORD and (third.default is third.empty or name == "options")
            for name, third in [*inspect.signature(self.function).parameters.items()][2:3])
        return self.function(fabric, table, options) if takes_options else self.function(fabric, table)

    def _route(self, handle: _core.Fabric, options: Record) -> Routing:
        fabric = Fabric(handle)
        table = blank_table(fabric)
        before = running_options.set(options)
        try:
            result: Any = self(fabric, table, options)
        finally:
            running_options.reset(before)
        if isinstance(result, Routing):
            # Under SL-to-VL tables of its own, a routing of another engine may have more SLs than lanes.
            if result.name == "tables" and (lanes := int(result.levels.max(initial=0)) + 1) > options.lanes:
                raise JobFailure(f"out of lanes: it uses {lanes}, but the budget is {options.lanes}")
            return result
        try:
            return Routing(fabric, table if result is None else result)
        except InputError as error:
            raise InputError(f"the engine {self.name}: {error}") from None


AnyEngine = FilePath | Callable[..., object]
