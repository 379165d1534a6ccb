"""Types into real shells and presses Tab."""

import os
import pty
import select
import subprocess
import time
import unittest

from weft_command import ENVIRONMENT, SOURCE, ScratchTest

SHELLS = SOURCE / "cli/shells"

# What is typed, and what Tab adds.
CASES = [
    ("weft rou", "te "),
    ("weft discover e", "th "),
    ("weft route site.txt --write-c", "ertificate "),
    ("weft route site.txt --engine df", "sssp "),
    ("weft route --engine=df", "sssp "),
    ("weft compare site.txt --engines weave,up", "dn "),
    ("weft convert site.txt --to gr", "aphml "),
    ("weft discover eth --quirk lldp-of", "f "),
    ("weft osu site.txt osu_bw osu_allr", "educe "),
    ("weft fault deg", "rade "),
    ("weft info sit", "e.txt "),
    ("weft info cheb", "yshev "),
    ("weft info torus:di", "ms="),
    ("weft info torus:dims=4x4,ho", "sts="),
    ("weft check --hosts-only --tables ta", "bles/"),
    ("weft route site.txt --out si", "deboard/"),
    ("weft compare site.txt --tables today=sit", "e.txt "),
    ("weft exec site.txt -- iblinki", "nfo "),
    ("weft route site.txt --lanes sit", ""),
    ("weft complet", ""),
]


class Completion(ScratchTest):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "site.txt").touch()
        (self.folder / "tables").mkdir()
        (self.folder / "sideboard").mkdir()

    def check_shell(self, command: list[str], setup: str) -> None:
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        environment = ENVIRONMENT | {"HOME": str(self.folder), "TERM": "vt100"}
        shell = subprocess.Popen(["setsid", "--ctty", *command], stdin=theirs, stdout=theirs, stderr=theirs,
                                 cwd=self.folder, env=environment)
        self.addCleanup(shell.wait)
        self.addCleanup(shell.kill)
        os.close(theirs)
        result = self.folder / "result"

        def enter(keys: str) -> str:
            result.write_text("")
            os.write(ours, f"{keys} >result\r".encode())
            screen, deadline = b"", time.monotonic() + 60
            while not result.read_text().endswith("\n"):
                self.assertLess(time.monotonic(), deadline, screen)
                if select.select([ours], [], [], 0.01)[0]:
                    screen += os.read(ours, 65536)
            return result.read_text()

        enter(f"{setup}; echo ready")
        for typed, added in CASES:
            with self.subTest(typed):
                # Ctrl-A and Ctrl-E go to the start and the end. The X shows whether a blank was added.
                self.assertEqual(enter(f"{typed}\tX\x01echo \x05"), f"{typed}{added}X\n")

    def test_bash(self) -> None:
        self.check_shell(["bash", "--norc", "-i"],
                         f". /usr/share/bash-completion/bash_completion; . '{SHELLS}/weft.bash'")

    def test_zsh(self) -> None:
        (self.folder / "functions").mkdir()
        (self.folder / "functions/_weft").symlink_to(SHELLS / "weft.zsh")
        self.check_shell(["zsh", "-f", "-i"],
                         "bindkey -e; fpath+=$PWD/functions; autoload compinit; compinit -u -D")

    def test_fish(self) -> None:
        lines = "".join(f"echo (complete -C '{typed}' | cut -f 1)\n" for typed, _ in CASES)
        offers = self.run_program("env", f"HOME={self.folder}", "fish", "--no-config", "-c",
                                  f"source '{SHELLS}/weft.fish'\n{lines}").stdout.splitlines()
        self.assertEqual(offers, [(typed + added).split()[-1] if added else "" for typed, added in CASES])

    def test_every_command_and_flag_is_offered(self) -> None:
        commands = self.weft_json("manual")["commands"]
        for command in commands:
            below = [other["name"].split()[-1] for other in commands
                     if other["name"].rpartition(" ")[0] == command["name"]]
            flags = [argument["names"][-1] for argument in command["arguments"]
                     if argument["names"][-1].startswith("-")]
            typed = "''" if below else "--"
            offers = self.shell(f"weft complete -- {command['name'].removeprefix('weft')} {typed}")
            self.assertEqual([line.split()[0] for line in offers.splitlines()[1:]], below or flags)


if __name__ == "__main__":
    unittest.main()
