"""Writes the stubs of weft._commands, with every keyword of the built module: write_stubs.py FILE"""

import inspect
import sys
import textwrap
from pathlib import Path

import weft

HEAD = '''"""Written by the build, from the tables that give the command its flags."""

from collections.abc import Iterable
from typing import Any

from ._engines import AnyEngine
from ._fabric import Fabric, Page
from ._results import FilePath, Record, Result, Verdict
from ._routing import Routing
'''


def stub_of(name: str) -> str:
    function = getattr(weft, name)
    signature = inspect.signature(function)
    lines: list[str] = []
    for parameter in signature.parameters.values():
        if parameter.kind == parameter.KEYWORD_ONLY and "*" not in lines:
            lines.append("*")
        default = "" if parameter.default is parameter.empty else f" = {parameter.default!r}"
        lines.append(f"{parameter.name}: {parameter.annotation}{default}")
    parameters = "".join(f"    {line},\n" for line in lines)
    docstring = textwrap.indent(f'r"""{inspect.getdoc(function)}\n"""', "    ")
    return f"\ndef {name}(\n{parameters}) -> {signature.return_annotation}:\n{docstring}\n"


if __name__ == "__main__":
    names = [name for name in weft.__all__ if inspect.getmodule(getattr(weft, name)) is weft._commands]
    Path(sys.argv[1]).write_text(HEAD + "".join(map(stub_of, names)))
