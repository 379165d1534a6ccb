"""What the Python tests of this folder share. The variable WEFT names the command under test."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

SOURCE = Path(__file__).resolve().parents[2]
WEFT = Path(os.environ["WEFT"])
ENVIRONMENT = os.environ | {"PATH": f"{WEFT.parent}:{os.environ['PATH']}:/usr/sbin"}


class ScratchTest(unittest.TestCase):
    """Each test has an empty folder, in which its programs run with `weft` on the PATH."""

    maxDiff = None

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_program(self, *words: str | Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run(words, cwd=self.folder, env=ENVIRONMENT, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, timeout=300)

    def shell(self, line: str) -> str:
        """The output of a command line that must succeed."""
        finished = self.run_program("bash", "-e", "-o", "pipefail", "-c", line)
        self.assertEqual(finished.returncode, 0, f"{line}\n{finished.stdout}{finished.stderr}")
        return finished.stdout

    def weft_json(self, *words: str | Path) -> Any:
        return json.loads(self.run_program(WEFT, *words, "--json").stdout)
