"""Keywords come from the tables of fields that give the command its flags. So do signatures and help."""

from __future__ import annotations

import functools
import inspect
import json
import keyword
import numbers
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from . import _core
from ._errors import InputError

Function = TypeVar("Function", bound=Callable[..., object])


@dataclass(frozen=True)
class Field:
    key: str
    type: str
    is_list: bool
    default: object
    help: str
    kind: str
    choices: list[str]
    commas: bool
    is_output: bool

    @property
    def name(self) -> str:
        return self.key + "_" if keyword.iskeyword(self.key) else self.key

    @property
    def annotation(self) -> str:
        item = {"ENGINE": "AnyEngine", "COUNT": "int | str", "SIZE": "int | str", "[MIN:]MAX": "int | str",
                "FILE": "FilePath", "PATH": "FilePath", "DIR": "FilePath", "FABRIC": "FilePath"
                }.get(self.kind, self.type) if self.type == "str" else self.type
        return f"{item} | Iterable[{item}] | None" if self.is_list else f"{item} | None"

    @property
    def shown_default(self) -> object:
        return None if self.default in ("", []) else self.default

    def items_of(self, value: object) -> list[object]:
        """As on the command line, one value may stand for a list."""
        if isinstance(value, str):
            return [*value.split(",")] if self.commas and self.type == "str" else [value]
        return list(value) if isinstance(value, Iterable) and not isinstance(value, bytes) else [value]

    def plain(self, value: object) -> object:
        """The value as JSON can hold it. The core checks its type and range."""
        if hasattr(value, "dtype") and getattr(value, "shape", None) == ():
            value = getattr(value, "item")()
        if isinstance(value, (os.PathLike, bytes)):
            return os.fsdecode(value)
        if isinstance(value, float) and not abs(value) < float("inf"):
            raise InputError(f"{self.name}: expected a finite number, found {value}")
        if self.annotation.startswith("int | str") and isinstance(value, numbers.Real):
            return str(value)
        if isinstance(value, (str, int, float)) or self.type == "object":
            return value
        raise TypeError(f"{self.name}: expected {self.annotation}, found {type(value).__name__}")


@functools.cache
def fields_of(operation: str) -> dict[str, Field]:
    return {field.name: field for field in (Field(**one) for one in json.loads(_core.describe(operation)))}


def keywords_json(operation: str, options: Mapping[str, object], name_engine: Callable[[object], str]) -> str:
    """Leaves out what is None."""
    fields = fields_of(operation)
    given: dict[str, object] = {}
    for name, value in options.items():
        if name not in fields:
            raise TypeError(f"unexpected keyword '{name}'; choose from {', '.join(fields)}")
        field = fields[name]
        plain: Callable[[object], object] = name_engine if field.kind == "ENGINE" else field.plain
        if value is not None:
            given[field.key] = [*map(plain, field.items_of(value))] if field.is_list else plain(value)
    return json.dumps(given)


def takes_keywords(operation: str, *withheld: str) -> Callable[[Function], Function]:
    """Shows the operation's fields, in the place of `**options`, in a function's signature and docstring."""

    def describe(function: Function) -> Function:
        signature = inspect.signature(function)
        own = [one for one in signature.parameters.values() if one.kind != one.VAR_KEYWORD]
        fields = [field for field in fields_of(operation).values() if field.name not in withheld]
        added = [inspect.Parameter(field.name, inspect.Parameter.KEYWORD_ONLY, default=field.shown_default,
                                   annotation=field.annotation)
                 for field in fields if field.name not in signature.parameters]
        described: Any = function
        described.__signature__ = signature.replace(parameters=own + added)
        described.__doc__ = "\n".join([inspect.getdoc(function) or "", "", "Keywords:", *map(_help, fields)])
        return function

    return describe


def _help(field: Field) -> str:
    choices = f" One of {', '.join(field.choices)}." if field.choices else ""
    return f"    {field.name}: {field.help}.{choices}"
