"""Runs a page of the manual in a copy of a folder, and checks the output that the page shows.

In a ```console block, "$ " starts a command and "> " continues it. A command must succeed unless the next is
`echo $?`. The lines below it must be among those that it prints, in that order; "..." stands for more lines,
or for the rest of one. A block that opens with ```LANGUAGE FILE is written to FILE.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from weft_command import ENVIRONMENT, SOURCE


@dataclass
class Command:
    text: str
    shown: list[str] = field(default_factory=list)


def commands_of(page: str) -> list[Command]:
    commands: list[Command] = []
    for language, file, block in re.findall(r"^```(\w*) ?(\S*)\n(.*?)^```$", page, re.MULTILINE | re.DOTALL):
        if file:
            commands.append(Command(f"cat >{file} <<'END'\n{block}END"))
        for line in block.splitlines() if language == "console" else []:
            if line.startswith("$ "):
                commands.append(Command(line[2:]))
            elif line.startswith("> "):
                commands[-1].text += "\n" + line[2:]
            elif line.strip() not in ("", "..."):
                commands[-1].shown.append(line)
    return commands


def words_alike(before: str, shown: str, printed: str) -> bool:
    """Counts and prices must be exact. A figure with a decimal point may move a little, as engines do. Its
    margin may move freely, and so may one shown as zero, which is a time."""
    numbers = [re.fullmatch(r"(\d+\.\d+),?", word) for word in (shown, printed)]
    if not (numbers[0] and numbers[1]):
        return shown == printed
    wanted, found = float(numbers[0][1]), float(numbers[1][1])
    return before == "+/-" or wanted == 0 or abs(found - wanted) <= 0.05 * wanted


def lines_alike(shown: str, printed: str) -> bool:
    wanted, found = shown.split(), printed.split()
    if wanted[-1] == "...":
        wanted, found = wanted[:-1], found[:len(wanted) - 1]
    return len(wanted) == len(found) and all(map(words_alike, ["", *wanted], wanted, found))


def run(commands: list[Command], folder: Path, environment: dict[str, str]) -> None:
    status = 0
    for command, following in zip(commands, [*commands[1:], Command("")]):
        script = f"(exit {status}); {command.text}"
        finished = subprocess.run(["bash", "-o", "pipefail", "-c", script], cwd=folder, env=environment,
                                  stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                  text=True, timeout=300)
        print(f"$ {command.text}\n{finished.stdout}", flush=True)
        status = finished.returncode
        if status != 0 and following.text != "echo $?":
            sys.exit(f"The exit status is {status}.")
        printed = iter(finished.stdout.splitlines())
        for line in command.shown:
            if not any(lines_alike(line, other) for other in printed):
                sys.exit(f"The page shows a line that was not printed, or not in that order:\n{line}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page")
    parser.add_argument("folder")
    parser.add_argument("--install", action="store_true", help="use an installed Weft, not the built one")
    options = parser.parse_args()
    commands = commands_of((SOURCE / options.page).read_text())
    if not any(command.shown for command in commands):
        sys.exit("The page shows no output.")
    environment = dict(ENVIRONMENT)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if options.install:
            subprocess.run(["cmake", "--install", os.environ["WEFT_BUILD_DIR"], "--prefix", "staged"],
                           cwd=scratch, check=True, stdout=subprocess.DEVNULL)
            (scratch / "staged").rename(scratch / "prefix")  # It must not depend on where it was installed.
            environment["PATH"] = f"{scratch}/prefix/bin:{os.environ['PATH']}"
        shutil.copytree(SOURCE / options.folder, scratch / "work", ignore=shutil.ignore_patterns("build"))
        run(commands, scratch / "work", environment)


if __name__ == "__main__":
    main()
