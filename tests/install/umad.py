"""What the tests of the preload library share."""

import ctypes
import subprocess
import unittest
from pathlib import Path
from socket import htons

from weft_command import WEFT, ScratchTest

PRELOAD = WEFT.with_name("libweft_umad.so")
SKIPPED = 77


def exported_calls(library: Path) -> set[str]:
    """With their versions, as in umad_open_port@@IBUMAD_1.0."""
    table = subprocess.check_output(["nm", "--dynamic", "--defined-only", library], text=True)
    return {line.split()[2] for line in table.splitlines() if line.split()[1] != "A"}


def names_given_by(library: Path) -> dict[tuple[str | int, ...], bytes]:
    """These calls only look names up; they open no adapter."""
    attributes = [htons(code) for code in range(256)]
    statuses = [htons(code) for code in (*range(64), *range(0, 0x1000, 0x100))]
    questions: list[tuple[str, tuple[int, ...]]] = [("umad_class_str", (code,)) for code in range(256)]
    for mad_class in (0x01, 0x81, 0x03, 0x04, 0x07):
        questions += [("umad_method_str", (mad_class, code)) for code in range(256)]
        questions += [("umad_attribute_str", (mad_class, code)) for code in attributes]
    questions += [(f"umad_{kind}_mad_status_str", (code,)) for kind in ("common", "sa") for code in statuses]
    loaded, names = ctypes.CDLL(str(library)), dict[tuple[str | int, ...], bytes]()
    for name, arguments in questions:
        call = getattr(loaded, name)
        call.restype = ctypes.c_char_p
        names[(name, *arguments)] = call(*arguments)
    return names


class PreloadTest(ScratchTest):
    def assert_stands_in_for(self, library: Path) -> None:
        theirs = exported_calls(library)
        self.assertIn("umad_open_port@@IBUMAD_1.0", theirs)
        self.assertEqual(theirs - exported_calls(PRELOAD), set())
        ours = names_given_by(PRELOAD)
        known = {asked: name for asked, name in names_given_by(library).items()
                 if not name.startswith((b"<unknown", b"Undefined"))}
        self.assertEqual({asked: ours[asked] for asked in known}, known)


def run_tests() -> None:
    if not PRELOAD.exists():
        print("The preload library is not built.")
        raise SystemExit(SKIPPED)
    unittest.main()
