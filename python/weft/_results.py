"""Results: the command's JSON as dictionaries whose keys are also attributes."""

from __future__ import annotations

import importlib
import json
import os
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeVar

from . import _core

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Array = NDArray[Any]
else:
    Array = Any

FilePath = str | os.PathLike[str]


def optional_module(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ImportError as error:
        message = f"this part of weft needs {name}; on Debian, install python3-{name} for /usr/bin/python3"
        raise ImportError(message, name=name) from error


def as_array(array: _core.Array) -> Array:
    """Shares the memory, which lives as long as the result does."""
    result: Array = optional_module("numpy").asarray(memoryview(array))
    return result


def text_of(data: bytes) -> str:
    return data.decode(errors="replace")


class Record(dict[str, Any]):
    """A JSON object: `record.ebb` is `record["ebb"]`."""

    def __getattr__(self, key: str) -> Any:
        try:
            return self[key]
        except KeyError:
            raise AttributeError(f"there is no '{key}'; choose from {', '.join(self)}") from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


class Columns(Record):
    """Read-only NumPy arrays of one length. `pandas.DataFrame(columns)` makes a table of them."""


def columns_of(outcome: _core.Outcome, table: str) -> Columns:
    prefix = table + "."
    return Columns({name.removeprefix(prefix): as_array(array)
                    for name, array in outcome.arrays.items() if name.startswith(prefix)})


class Result(Record):
    """What a command prints with --json. `print(result)` gives what it prints without."""

    ok: bool
    """Whether the command would exit with status 0."""

    @classmethod
    def _of(cls: type[SomeResult], outcome: _core.Outcome) -> SomeResult:
        result = cls(json.loads(outcome.json, object_pairs_hook=Record))
        result.ok = outcome.ending == 0
        vars(result)["_text"] = text_of(outcome.text).rstrip("\n")
        return result

    def __str__(self) -> str:
        return str(vars(self).get("_text", dict(self)))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def to_pandas(self, key: str | None = None) -> Any:
        """A DataFrame with a row for each item of the list `key`, or one row for the whole result.

        Nested keys become columns such as "busiest.from".
        """
        return optional_module("pandas").json_normalize(self if key is None else self[key])


SomeResult = TypeVar("SomeResult", bound=Result)


class Verdict(Result):
    """What `weft check --json` prints, and the load of every channel."""

    @property
    def loads(self) -> Array:
        """The host-to-host routes on each of `Fabric.channels`."""
        if "_loads" not in vars(self):
            vars(self)["_loads"] = as_array(vars(self).pop("_buffer"))
        loads: Array = vars(self)["_loads"]
        return loads

    def __getstate__(self) -> dict[str, Any]:
        return {"ok": self.ok, "_text": str(self), "_loads": self.loads}


class Paths(Columns):
    """A row for each route: `source` and `destination` as rows of `Fabric.destinations`, `hops`, the SL
    `level`, and whether it is `delivered`."""

    channels: Array
    """`channels[route, hop]` is a row of `Fabric.channels`, or -1 after the route's end."""
    lanes: Array
    """The VL on each of those channels, or -1."""
