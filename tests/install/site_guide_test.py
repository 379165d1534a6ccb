"""Follows docs/guides/site.md with real walks in place of the emulated ones."""

import csv
import os
import shutil
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from run_page import commands_of, run
from weft_command import ENVIRONMENT, SOURCE

SKIPPED = 77


def links_in(path: Path, delimiter: str) -> set[frozenset[tuple[str, str]]]:
    rows = csv.DictReader(path.read_text().splitlines(), delimiter=delimiter)
    return {frozenset((row[f"device_{end}"], row[f"port_{end}"]) for end in "ab") for row in rows}


def main() -> None:
    if not os.environ.get("WEFT_CAPTURES"):
        sys.exit(SKIPPED)
    lab = Path(os.environ["WEFT_CAPTURES"]) / "snmp/cisco-lab"
    export, *commands = commands_of((SOURCE / "docs/guides/site.md").read_text())
    assert export.text.startswith("weft snmp export"), export.text
    for command in commands:
        if not command.text.startswith(("echo $?", "grep -c")):  # The rest shows the example's names.
            command.shown.clear()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "walks").mkdir()
        for walk in (lab / "walks").iterdir():
            shutil.copyfile(walk, folder / "walks" / walk.name)
        run(commands, folder, dict(ENVIRONMENT))
        recorded, asserted = links_in(folder / "links.csv", ","), links_in(lab / "expected.tsv", "\t")
        assert len(recorded - asserted) == len(asserted - recorded) == 1  # the link that the guide changes
        failure = ElementTree.parse(folder / "results.xml").findtext(".//failure", "")
        assert [line.split(":")[0] for line in failure.splitlines()] == ["missing", "wrong"], failure
        assert "Router1" in failure, failure


if __name__ == "__main__":
    main()
