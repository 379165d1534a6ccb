"""Engines that are files. Each has its own copies of the modules that lie beside it."""

from __future__ import annotations

import ast
import contextlib
import dataclasses
import hashlib
import sys
import threading
import types
from collections.abc import Iterator
from pathlib import Path

from ._engines import Engine
from ._errors import InputError
from ._fabric import Fabric
from ._results import Array, Record

_imports_lock = threading.RLock()


def _imported_names(file: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(file.read_bytes(), str(file))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and node.level == 0:
            yield node.module.partition(".")[0]


class _Neighbours:
    """The modules in a script's folder that it imports, directly or through each other."""

    def __init__(self, script: Path) -> None:
        self._folder = script.absolute().parent
        self._names: set[str] = set()
        self._modules: dict[str, types.ModuleType] = {}
        self.files = [script]
        for file in self.files:
            new = {*_imported_names(file)} - self._names - sys.stdlib_module_names - {__package__}
            for name in sorted(new):
                own = [*self._folder.glob(f"{name}.py"), *sorted(self._folder.glob(f"{name}/**/*.py"))]
                self._names |= {name} if own else set()
                self.files += own

    def _take_modules(self) -> dict[str, types.ModuleType]:
        own = [name for name in [*sys.modules] if name.partition(".")[0] in self._names]
        return {name: sys.modules.pop(name) for name in own}

    @contextlib.contextmanager
    def importable(self) -> Iterator[None]:
        """Other modules of the same names are set aside meanwhile."""
        with _imports_lock:
            others = self._take_modules()
            sys.modules.update(self._modules)
            sys.path.insert(0, str(self._folder))
            try:
                yield
            finally:
                sys.path.remove(str(self._folder))
                self._modules = self._take_modules()
                sys.modules.update(others)


def version_of(path: str) -> str:
    """A digest of the file and of the modules beside it that it imports."""
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in _Neighbours(Path(path)).files)).hexdigest()


def read_script(path: str) -> Engine:
    """Runs the file, and takes what it calls `route`."""
    try:
        code = compile(Path(path).read_bytes(), path, "exec", dont_inherit=True)
    except OSError as error:
        raise InputError(f"{path}: cannot read the engine: {error.strerror}") from None
    neighbours = _Neighbours(Path(path))
    module = types.ModuleType(f"weft_engine_{Path(path).stem}")
    module.__file__ = path
    sys.modules[module.__name__] = module  # Data classes look for it there.
    with neighbours.importable():
        exec(code, vars(module))
    route = getattr(module, "route", None)
    if not callable(route) or getattr(route, "__module__", "") == f"{__package__}._commands":
        raise InputError(f"{path}: not a Weft engine: it has no function route(fabric, table)")
    engine = route if isinstance(route, Engine) else Engine(route)

    def route_among_neighbours(fabric: Fabric, table: Array, options: Record) -> object:
        with neighbours.importable():
            return engine(fabric, table, options)

    name = engine.name if engine is route and engine.name != "route" else Path(path).stem
    return dataclasses.replace(engine, function=route_among_neighbours, name=name, version=version_of(path))
