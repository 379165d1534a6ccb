"""Lends engines that are written in Python to the core, for one call or for the command's whole run."""

from __future__ import annotations

import functools
import json
import os
import sys
import threading
import traceback
from collections.abc import Callable

from . import _core
from ._calls import Caller, call
from ._engines import Engine
from ._errors import InputError, JobFailure
from ._results import Record
from ._scripts import read_script, version_of

Answer = tuple[_core.Routed | None, bool, bytes]

_keys_lock = threading.RLock()
_script_lock = threading.RLock()
_keys_in_use: set[str] = set()
_scripts: dict[tuple[str, str], _core.LentEngine] = {}
_serves_command = False


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")


@functools.cache
def _built_in_names() -> frozenset[str]:
    return frozenset(engine["name"] for engine in json.loads(call("engines").json)["engines"])


def _unused(name: str, taken: set[str]) -> str:
    return next(free for free in (name, *(f"{name}#{n}" for n in range(2, len(taken) + 3)))
                if free not in taken)


def _lend(key: str, name: str, engine: Engine, answer: Callable[[_core.Fabric, str], Answer],
          version: str = "") -> _core.LentEngine:
    promises = engine.promises_deadlock_freedom, engine.promises_connections, engine.promises_level0
    return _core.LentEngine(os.fsencode(key), _encoded(name), _encoded(version), promises, answer)


def _answer(engine: Engine, fabric: _core.Fabric, options: str) -> Answer:
    try:
        return engine._route(fabric, Record(json.loads(options)))._routed, False, b""
    except JobFailure as refusal:
        return None, True, _encoded(f"{engine.name}: {refusal}")


class Loans:
    """The Python engines of one call. They run on its caller's thread, where their exceptions then arise."""

    def __init__(self, caller: Caller, needs_versions: bool) -> None:
        self._caller = caller
        self._needs_versions = needs_versions
        self._names: set[str] = set()
        self._lent: dict[str, _core.LentEngine] = {}

    def name(self, given: object) -> str:
        """What the core is to call the engine, until `close`."""
        if isinstance(given, (str, os.PathLike)):
            path = os.fsdecode(given)
            if not path.endswith(".py") or path in self._lent:
                return path
            script = read_script(path)
            return self._add(path, script.name, script, script.version)
        if not callable(given):
            raise TypeError(f"an engine is a name, a path or a function, not {type(given).__name__}")
        engine = given if isinstance(given, Engine) else Engine(given)
        if self._needs_versions and not engine.version:
            raise InputError(f"a sweep can only be resumed if it can tell when {engine.name} has changed: "
                             f"give weft.Engine({engine.name}, version='1'), or the path of its file")
        name = _unused(engine.name, self._names | _built_in_names())
        self._names.add(name)
        return self._add(name, name, engine, engine.version)

    def close(self) -> None:
        with _keys_lock:
            keys = set(self._lent)
            self._lent.clear()
            _keys_in_use.difference_update(keys)

    def _add(self, wanted_key: str, name: str, engine: Engine, version: str = "") -> str:
        caller = self._caller

        def answer(fabric: _core.Fabric, options: str) -> Answer:
            return caller.ask(lambda: _answer(engine, fabric, options)) or (None, False, b"cancelled")

        with _keys_lock:
            key = _unused(wanted_key, _keys_in_use)
            self._lent[key] = _lend(key, name, engine, answer, version)
            _keys_in_use.add(key)
        return key


def _explain(path: str, error: BaseException) -> bytes:
    """One line that starts with the last place in the engine's own file."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path]
    if isinstance(error, SyntaxError) and error.filename == path:
        return _encoded(f"{path}:{error.lineno}: SyntaxError: {error.msg}")
    if isinstance(error, InputError) and str(error).startswith(path + ":"):
        return _encoded(str(error))
    what = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return _encoded(f"{path}:{lines[-1]}: {what}" if lines else f"{path}: {what}")


def lend_script(encoded_path: bytes) -> _core.LentEngine | bytes:
    """For a file that the core meets by itself: on the command line, or in a scenario or requirements.

    Returns a message if it holds no engine. The command reads a file once, so that an edit cannot change a
    sweep halfway.
    """
    path = os.fsdecode(encoded_path)

    def answer(fabric: _core.Fabric, options: str) -> Answer:
        try:
            with _script_lock:
                return _answer(engine, fabric, options)
        except BaseException as error:
            return None, False, _explain(path, error)

    try:
        with _script_lock:
            key = os.path.abspath(path), "" if _serves_command else version_of(path)
            if key not in _scripts:
                engine = read_script(path)
                _scripts[key] = _lend("", engine.name, engine, answer, engine.version)
            return _scripts[key]
    except BaseException as error:
        return _explain(path, error)


def serve_command() -> None:
    """Standard output belongs to the command's result."""
    global _serves_command
    _serves_command = True
    sys.stdout = sys.stderr
