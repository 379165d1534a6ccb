"""Audits the command line: flags, help, examples, the manual page, and errors under --json."""

import json
import re
import subprocess
import unittest
from collections import defaultdict
from typing import Any

from weft_command import ENVIRONMENT, SOURCE, WEFT, ScratchTest

MANUAL = subprocess.run([WEFT, "manual", "--json"], check=True, capture_output=True)
COMMANDS = {command["name"]: command for command in json.loads(MANUAL.stdout)["commands"]}
RUNNABLE = {name: command for name, command in COMMANDS.items() if " COMMAND [" not in command["synopsis"]}

# Where one flag differs between commands, and why.
EXCEPTIONS = {
    ("--tables", "value"): "compare takes several, so each may have a name",
    ("--bisections", "default"): "a study measures each of its many runs, and averages over seeds too",
    ("--bisections", "range"): "a study is about bandwidth, so it cannot leave that out",
    ("--seeds", "range"): "a plan draws them for each of its designs",
    ("--in-flight", "default"): "InfiniBand management and SNMP are different protocols",
    ("--retries", "default"): "likewise",
    ("--timeout-ms", "default"): "likewise",
    ("--fail-switches", "value"): "a sweep tries several counts, and a plan requires one",
    ("--fail-switches", "comma_separated"): "likewise",
    ("--to", "choices"): "only convert has routes and counters to export",
    ("--forwarding", "choices"): "only the simulators offer detours",
}

# The files that the examples name.
FILES = f"""
weft convert fattree:radix=8,rate=HDR --to ibnetdiscover | sed s/leaf000/leaf/ >site.txt
for copy in monday friday today last-week; do cp site.txt $copy.txt; done
cp site.txt plan.net
weft route site.txt --engine updn --out ibroute-dumps
weft route site.txt --from ibroute-dumps --out new-tables; cp -r ibroute-dumps old-tables
cp ibroute-dumps/opensm-* ibroute-dumps/opensm.mcfdbs .
weft route site.txt --engine dfsssp --spread-lanes --out lanes
cp lanes/opensm.fdbs ibdiagnet2.fdbs; cp lanes/opensm.psl ibdiagnet2.psl; cp lanes/opensm-qos.conf opensm.conf
for guid in $(sed -n -E 's/^switchguid=(0x[0-9a-f]+).*/\\1/p' site.txt); do
  for ports in {{0..8}}' '{{0..8}}; do echo "$guid $ports 0x01 0x23 0x45 0x67 0x01 0x23 0x45 0x67"; done
done >ibdiagnet2.slvl
echo "$guid spine-b" >node-name-map
printf 'guid,port,errors\\n%s,1,7\\n' "$guid" >ports.csv
mkdir scenarios; cp {SOURCE}/scenarios/routing/ring.json scenarios
echo '{{"fabric": "torus:dims=5", "stages": [{{"stage": "info", "expect": {{"hosts": 0}}}}]}}' >failing.json
weft osu site.txt osu_latency >latency.out; weft osu site.txt osu_bw >bw.out
for nodes in 2 10; do weft nccl rail:nodes=$nodes >nccl-$nodes-nodes.log; done
weft snmp export site.txt --out walks
cp {SOURCE}/tests/install/samples/ethernet-rules.json rules.json
cp {SOURCE}/tests/install/samples/snmp-credentials.json snmp.json
printf 'device_a,port_a,device_b,port_b\\nnode00001,,node00002,\\n' >other-tool.csv
cp {SOURCE}/examples/planning/catalogue.csv quotes.csv
echo '{{"format": "weft-requirements", "version": 1, "catalogue": "quotes.csv", "hosts": 60}}' >needs.json
weft plan needs.json --out offer; cp offer/cables.csv vendor-cables.csv
"""

# Examples whose verdict on these files is status 1.
FAILING = ("weft diff fattree", "weft run small.json", "weft traffic torus",
           "weft discover eth --emulate site.txt --links", "weft diagnose fattree",
           "weft diagnose site.txt --tables")


def emulated(example: str) -> str:
    """The example with the emulator in the place of any real network, and local files for the system's."""
    example = re.sub("/var/log/|/etc/opensm/", "", example)
    if "--live" in example:
        return f"weft exec site.txt -- {example}"
    if "--target" in example:
        example = re.sub(r"--target \S+", '--target "$WEFT_AGENT"', example)
        example = re.sub(r"--scope \S+", '--scope "${WEFT_AGENT%:*}"', example)
        return f"weft exec site.txt --credentials snmp.json -- sh -c '{example}'"
    return example


def flags_of(command: Any) -> list[Any]:
    return [argument for argument in command["arguments"] if argument["names"][0].startswith("-")]


class Flags(unittest.TestCase):
    def test_a_flag_is_the_same_in_every_command(self) -> None:
        seen: dict[tuple[str, str], set[str]] = defaultdict(set)
        for command in COMMANDS.values():
            for flag in flags_of(command):
                for aspect in ("names", "value", "comma_separated", "default", "range", "choices"):
                    if flag[aspect] is not None or aspect == "value":
                        seen[flag["names"][-1], aspect].add(str(flag[aspect]))
        differing = {key: values for key, values in seen.items() if len(values) > 1}
        self.assertCountEqual(differing, EXCEPTIONS, differing)

    def test_flags_follow_the_conventions(self) -> None:
        for name, command in COMMANDS.items():
            names = [flag["names"][-1] for flag in flags_of(command)]
            self.assertEqual({"--json", "--threads"} <= set(names), name in RUNNABLE, name)
            for flag in flags_of(command):
                with self.subTest(command=name, flag=flag["names"]):
                    self.assertRegex(flag["names"][-1], "^--[a-z0-9]+(-[a-z0-9]+)*$")
                    self.assertRegex(flag["help"], "^[A-Za-z].*[^.]$")
                    self.assertNotEqual(flag["value"], "VALUE", "name the value")
                    usual = {"--output": "FILE", "--out": "DIR", "--html": "FILE", "--seed": "N"}
                    self.assertEqual(flag["value"], usual.get(flag["names"][-1], flag["value"]))

    def test_the_manual_names_only_flags_that_exist(self) -> None:
        for page in [SOURCE / "README.md", *(SOURCE / "docs").rglob("*.md")]:
            for line in re.findall(r"\bweft [a-z][^`|#\n]*", page.read_text()):
                words = line.partition(" -- ")[0].split()
                command = COMMANDS.get(" ".join(words[:3])) or COMMANDS.get(" ".join(words[:2]))
                known = [name for flag in flags_of(command) for name in flag["names"]] if command else []
                for word in words if command else []:
                    if re.match("--?[a-z]", word):
                        self.assertIn(word.rstrip(",.);"), known, f"{page.name}: {line}")


class Help(ScratchTest):
    def test_help_shows_every_argument_and_fits_the_screen(self) -> None:
        for name, command in COMMANDS.items():
            text = self.shell(f"{name} --help")
            self.assertIn(command["synopsis"], text)
            self.assertTrue(any(example.startswith(name) for example in command["examples"]), name)
            for argument in command["arguments"]:
                self.assertIn("\n  " + ", ".join(argument["names"]), text)
            for line in text.splitlines():
                self.assertTrue(len(line) <= 100 or line.strip() in command["examples"], line)

    def test_the_manual_page_renders_without_warnings(self) -> None:
        page = self.run_program("bash", "-c", "weft manual | MANWIDTH=80 man --warnings=w --local-file -")
        self.assertEqual((page.returncode, page.stderr), (0, ""))
        text = " ".join(page.stdout.split())
        for command in RUNNABLE.values():
            for words in [command["synopsis"], *command["examples"]]:
                self.assertIn(words, text)
            for flag in flags_of(command):
                self.assertIn(flag["help"].replace("`", ""), text)

    def start_server(self, example: str) -> subprocess.Popen[bytes]:
        """Returns once it has said what it serves."""
        server = subprocess.Popen(["bash", "-c", f"exec {example}"], cwd=self.folder, env=ENVIRONMENT,
                                  stdout=subprocess.PIPE)
        self.enterContext(server)
        self.addCleanup(server.terminate)
        assert server.stdout
        self.assertTrue(server.stdout.readline(), example)
        return server

    def test_every_example_works(self) -> None:
        self.shell(FILES)
        for command in COMMANDS.values():
            port = ""
            for example in command["examples"]:
                with self.subTest(example):
                    if "--snmp-port 1161" in example:  # a free one in its place
                        server = self.start_server(example.replace("1161 &", "0 --json"))
                        assert server.stdout
                        port = next(line for line in server.stdout if b'"port"' in line).decode()
                    elif example.endswith("&"):
                        self.start_server(example[:-1])  # the later commands' examples use it too
                    else:
                        line = emulated(example).replace(":1161", ":" + re.sub(r"\D", "", port))
                        finished = self.run_program("bash", "-o", "pipefail", "-c", line)
                        self.assertEqual(finished.returncode, example.startswith(FAILING), finished.stderr)


class Errors(ScratchTest):
    def test_json_is_one_object_when_the_command_line_or_the_input_is_bad(self) -> None:
        lines = [f"{name} --threads 0" for name in RUNNABLE] + [
            "weft", "weft discover", "weft nonsense", "weft route", "weft route mesh:dims=2 --nonsense",
            "weft route absent.txt", "weft exec absent.txt", "weft plan", "weft snmp replay absent",
            "weft discover eth", "weft discover ib", "weft sweep", "weft fault repair --socket absent.sock"]
        for line in lines:
            with self.subTest(line):
                finished = self.run_program(*line.split(), "--json")
                self.assertEqual(finished.returncode, 2)
                self.assertIn(f"weft: {json.loads(finished.stdout)['error']}\n", finished.stderr)

    def test_a_mistake_gets_the_nearest_word(self) -> None:
        for line, advice in [("rout", "'route'?"), ("discover etg", "'eth'?"),
                             ("route x --lane 2", "'--lanes'?"),
                             ("route x -o tables", "'--out'?"), ("report x --out a.html", "'--output'?"),
                             ("convert x --to jsn", "'json'?"), ("info a b", "see `weft info --help`"),
                             ("--threads 2 info x", "--threads goes after the command")]:
            self.assertIn(advice, self.run_program(WEFT, *line.split()).stderr)

    def test_dfsssp_out_of_lanes_fails_a_run_only_if_it_was_named(self) -> None:
        cases: list[tuple[dict[str, str], list[str]]] = [
            ({}, ["passed", "skipped", "passed"]), ({"engines": "dfsssp"}, ["failed"])]
        for named, outcomes in cases:
            scenario = {"fabric": "torus:dims=5", "stages": [{"stage": "route", "lanes": 1, **named}]}
            (self.folder / "scenario.json").write_text(json.dumps(scenario))
            run = self.weft_json("run", "scenario.json")
            self.assertEqual([step["outcome"] for step in run["scenarios"][0]["steps"][1:]], outcomes)
            self.assertEqual(run["failed"], outcomes.count("failed"))


if __name__ == "__main__":
    unittest.main()
