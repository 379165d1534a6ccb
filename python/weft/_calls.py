"""Runs the core's operations.

The work has a thread of its own, without the interpreter's lock. The caller waits in Python, where Ctrl-C
reaches it, and meanwhile runs the Python engines that the work asks for. So an engine always runs on the
thread of the call that named it, one routing at a time, and a debugger can stop in it.
"""

from __future__ import annotations

import contextlib
import logging
import os
import queue
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path
from typing import Any, TypeVar

from . import _core
from ._errors import InputError, InputWarning, JobFailure
from ._keywords import fields_of, keywords_json
from ._results import FilePath, text_of

Value = TypeVar("Value")

PACKAGE = Path(__file__).resolve().parent
POLL_SECONDS = 0.1
# By the core's `Ending`.
ERRORS: dict[int, type[Exception]] = {2: InputError, 3: JobFailure, 4: MemoryError, 5: InterruptedError}

_outputs_lock = threading.RLock()  # The core can guard the inputs and outputs of only one call at a time.

_built_command = PACKAGE.parents[1] / "weft"
_core.set_up(os.fsencode(_built_command if _built_command.is_file() else PACKAGE / _core.installed_command))


class Caller:
    """The thread that waits for a call, as other threads see it."""

    def __init__(self) -> None:
        self._errands: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._has_left: Future[None] = Future()

    def ask(self, errand: Callable[[], Value]) -> Value | None:
        """Has the caller run `errand`. If that raises an exception, the call ends and the answer is None."""
        answer: Future[Value] = Future()
        self._errands.put(lambda: answer.set_result(errand()))
        either: list[Future[Any]] = [answer, self._has_left]
        wait(either, return_when=FIRST_COMPLETED)
        return answer.result() if answer.done() else None

    def wait_for(self, work: Callable[[], Value], cancel: Callable[[], None]) -> Value:
        result: Future[Value] = Future()

        def run() -> None:
            try:
                result.set_result(work())
            except BaseException as error:
                result.set_exception(error)
            self._errands.put(lambda: None)

        worker = threading.Thread(target=run, name="weft", daemon=False)
        try:
            worker.start()
            while not result.done():
                self._next_errand()()
                _report_messages()
        except BaseException:
            cancel()
            raise
        finally:
            self._has_left.set_result(None)
            if worker.is_alive():
                worker.join()
        _report_messages()
        return result.result()

    def _next_errand(self) -> Callable[[], None]:
        try:
            return self._errands.get(timeout=POLL_SECONDS)
        except queue.Empty:
            return lambda: None


def _report_messages() -> None:
    for is_warning, message in _core.take_messages():
        if not is_warning:
            logging.getLogger("weft").info("%s", text_of(message))
            continue
        level, frame = 1, sys._getframe()
        while frame.f_back and frame.f_globals.get("__package__") == __package__:
            level, frame = level + 1, frame.f_back
        warnings.warn(text_of(message), InputWarning, stacklevel=level)


def _bytes_of(data: FilePath | bytes) -> bytes:
    if not isinstance(data, bytes) and b"\0" in os.fsencode(data):
        raise InputError(f"{data!r} has a null character")
    return os.fsencode(data)


def call(operation: str, options: Mapping[str, object] = {}, fabrics: Sequence[_core.Fabric] = (),
         routed: _core.Routed | None = None, data: Iterable[FilePath | bytes] = ()) -> _core.Outcome:
    from ._lending import Loans  # Engines make calls themselves.

    encoded = [*map(_bytes_of, data)]
    has_outputs = any(field.is_output and options.get(name) is not None
                      for name, field in fields_of(operation).items())
    caller, cancellation = Caller(), _core.Cancellation()
    loans = Loans(caller, needs_versions=operation == "sweep" and has_outputs)
    with contextlib.closing(loans), contextlib.ExitStack() as held:
        if has_outputs:
            held.enter_context(_outputs_lock)
        keywords = keywords_json(operation, options, loans.name)
        outcome = caller.wait_for(
            lambda: _core.run(operation, keywords, fabrics, routed, encoded, cancellation),
            cancellation.cancel)
    if outcome.ending in ERRORS:
        raise ERRORS[outcome.ending](text_of(outcome.text))
    return outcome
