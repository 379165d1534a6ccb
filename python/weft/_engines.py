"""Routing engines that are written in Python."""

from __future__ import annotations

import contextvars
import inspect
import os
import sys
import types
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any

from . import _core
from ._errors import InputError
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
            return result
        try:
            return Routing(fabric, table if result is None else result)
        except InputError as error:
            raise InputError(f"the engine {self.name}: {error}") from None


AnyEngine = FilePath | Callable[..., object]


def read_script(path: str) -> Engine:
    """Runs the file, with its folder on the path, and takes what it calls `route`."""
    try:
        source = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot read the engine: {error.strerror}") from None
    module = types.ModuleType(f"weft_engine_{Path(path).stem}")
    module.__file__ = path
    sys.modules[module.__name__] = module  # Data classes look for it there.
    if (folder := os.path.dirname(os.path.abspath(path))) not in sys.path:
        sys.path.append(folder)
    exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    route = getattr(module, "route", None)
    if not callable(route) or getattr(route, "__module__", "") == f"{__package__}._commands":
        raise InputError(f"{path}: not a Weft engine: it has no function route(fabric, table)")
    engine = route if isinstance(route, Engine) else Engine(route)
    if engine is not route or engine.name == "route":
        engine.name = Path(path).stem
    return engine
