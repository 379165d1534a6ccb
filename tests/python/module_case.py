"""What the tests of the module share."""

import contextlib
import os
import runpy
import sys
from typing import Any

from weft_command import ENVIRONMENT, SOURCE, ScratchTest

TORUS = "torus:dims=4x4,hosts=2"
EXAMPLES = SOURCE / "examples/python"
modulo = runpy.run_path(str(EXAMPLES / "modulo.py"))["route"]

os.environ["PATH"] = ENVIRONMENT["PATH"]


def without_times(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: without_times(item) for key, item in value.items() if "second" not in key}
    return [*map(without_times, value)] if isinstance(value, list) else value


class ModuleTest(ScratchTest):
    """The module and the command both work in the scratch folder."""

    def setUp(self) -> None:
        super().setUp()
        self.enterContext(contextlib.chdir(self.folder))

    def assert_as_command(self, result: Any, line: str, *ignored: str) -> None:
        theirs = self.weft_json(*line.split())
        self.assertNotIn("error", theirs)
        ours, theirs = ({key: value for key, value in one.items() if key not in ignored}
                        for one in (result, theirs))
        self.assertEqual(without_times(ours), without_times(theirs))

    def python(self, script: str, *flags: str) -> str:
        """The output of a new interpreter, which must end well."""
        finished = self.run_program(sys.executable, "-B", *flags, "-c", script)
        self.assertEqual(finished.returncode, 0, finished.stdout + finished.stderr)
        return finished.stdout
