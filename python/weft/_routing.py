"""A routing, and its tables and paths as arrays."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from . import _core
from ._calls import call
from ._errors import InputError
from ._fabric import Fabric
from ._results import Array, Paths, as_array, columns_of, optional_module, text_of

NO_ROUTE = 255
"""The entry of a destination that a switch cannot reach."""


def _table_shape(fabric: Fabric) -> tuple[int, int]:
    if not isinstance(fabric, Fabric):
        raise TypeError(f"expected a Fabric, found {type(fabric).__name__}")
    return len(fabric.destinations.lid), fabric.switch_count


def blank_table(fabric: Fabric) -> Array:
    """A writable table with NO_ROUTE everywhere but at each destination's own switch."""
    table: Array = optional_module("numpy").full(_table_shape(fabric), NO_ROUTE, dtype="uint8")
    rows = (fabric.destinations.switch >= 0).nonzero()[0]
    table[rows, fabric.destinations.switch[rows]] = fabric.destinations.switch_port[rows]
    return table


def table_bytes(fabric: Fabric, given: object, name: str) -> bytes:
    """A copy that nothing can change while the core reads it."""
    shape, numpy = _table_shape(fabric), optional_module("numpy")
    if numpy.ma.is_masked(given):
        raise InputError(f"{name} has masked entries; fill them in")
    try:
        table = numpy.asarray(given)
    except ValueError as error:
        raise InputError(f"{name} is no array: {error}") from None
    if table.ndim == 0:
        raise InputError(f"{name} must be an array, not {type(given).__name__}")
    if table.shape != shape:
        raise InputError(f"{name} has the shape {table.shape}, but this fabric needs {shape}: "
                         "a row for each destination, and a column for each switch")
    if table.dtype.kind not in "iu":
        raise InputError(f"{name} must hold whole numbers, not {table.dtype}")
    if table.dtype != "uint8" and (wrong := (table < 0) | (table > 255)).any():
        row, column = divmod(int(wrong.argmax()), shape[1])
        raise InputError(f"{name}[{row}, {column}] is {table[row, column]}, which is not from 0 to 255")
    return bytes(table.astype("uint8", copy=False).tobytes())


class Routing:
    """All that is programmed into one fabric. It never changes."""

    fabric: Fabric
    _routed: _core.Routed

    def __init__(self, fabric: Fabric, tables: Any, levels: Any = None) -> None:
        """Copies the ports `tables[destination, switch]`, and perhaps the SLs `levels[destination, switch]`
        of the routes that start on or below each switch."""
        data = [table_bytes(fabric, tables, "table")]
        if levels is not None:
            data.append(table_bytes(fabric, levels, "levels"))
        self.fabric, self._routed = fabric, call("from_tables", {}, [fabric._handle], data=data).routed

    @classmethod
    def _of(cls, fabric: Fabric, outcome: _core.Outcome) -> Routing:
        routing = cls.__new__(cls)
        routing.fabric, routing._routed = fabric, outcome.routed
        return routing

    @property
    def name(self) -> str:
        """That of the engine, "repair", or the path of the tables."""
        return text_of(self._routed.name)

    @cached_property
    def _arrays(self) -> dict[str, Array]:
        arrays = call("routing_tables", routed=self._routed).arrays
        return {name: as_array(array) for name, array in arrays.items()}

    @property
    def tables(self) -> Array:
        """The static ports, as `tables[destination, switch]`. It is read-only, and no copy."""
        return self._arrays["tables"]

    @property
    def levels(self) -> Array:
        """The SLs, as `levels[destination, source_groups[source]]`. It is read-only, and no copy."""
        numpy = optional_module("numpy")
        zeros = numpy.broadcast_to(numpy.uint8(0), (len(self.tables), max(self.fabric.switch_count, 1)))
        return self._arrays.get("levels", zeros)

    @property
    def source_groups(self) -> Array:
        """The column of `levels` for each row of `fabric.destinations` as a source; mostly its switch."""
        return self._arrays.get("sources.group", self.fabric.destinations.switch.clip(0))

    def paths(self, sources: Iterable[int] | int | None = None,
              destinations: Iterable[int] | int | None = None, threads: int | None = None) -> Paths:
        """The routes by the static ports between rows of `fabric.destinations`; by default, between hosts.

        Give the numbers of the rows, or a mask.
        """
        outcome = call("paths", {"sources": self._rows(sources), "destinations": self._rows(destinations),
                                 "threads": threads}, routed=self._routed)
        paths = Paths(columns_of(outcome, "routes"))
        paths.channels, paths.lanes = as_array(outcome.arrays["channels"]), as_array(outcome.arrays["lanes"])
        return paths

    def _rows(self, given: Iterable[Any] | int | None) -> list[int] | None:
        if given is None:
            return None
        rows = optional_module("numpy").array([*given] if isinstance(given, Iterable) else [given])
        if rows.dtype == bool and rows.shape != self.fabric.destinations.lid.shape:
            raise InputError(f"a mask of shape {rows.shape} does not fit fabric.destinations")
        return [*map(operator.index, rows.nonzero()[0] if rows.dtype == bool else rows)]

    def carry_to(self, fabric: Fabric) -> Routing:
        """What the switches of a changed fabric hold if nothing is routed again."""
        _table_shape(fabric)
        return Routing._of(fabric, call("carry", {}, [fabric._handle], self._routed))

    def __repr__(self) -> str:
        return f"<weft.Routing of {self.fabric.name} by {self.name}>"
