"""Holds every kind of page against its command's text, warnings, JSON and exit status."""

import re
from collections.abc import Callable
from typing import Any, cast

from page_case import PLAN, RING, SOURCE, TREE, CommandCase, PageCase

# Lines that a page has in another form: the histogram, and what a terminal says of the rows it leaves out.
TERMINAL_ONLY = re.compile(r"wrote .*|load +channels|[\d,]+( to [\d,]+)? +[\d,]+( +#+)?|and [\d,]+ more.*"
                           r"|The best of the other families.*")
VERDICTS = {"on own SLs": "deadlock_free", "for connections": "deadlock_free_connections",
            "all on SL 0": "deadlock_free_level0"}

# The text of the whole sheet with every row, once for each routing.
WHOLE_TEXT = """(() => {
  const menu = document.getElementById("routing");
  return [...(menu && menu.length ? menu.options : [{}])].map((option) => {
    option.selected = true;
    if (menu && menu.length) menu.onchange();
    dispatchEvent(new Event("beforeprint"));
    const text = document.querySelector("main").innerText;
    dispatchEvent(new Event("afterprint"));
    return text;
  }).join("\\n");
})()"""


def words(text: str) -> str:
    """Without the blanks and punctuation between words and figures."""
    return " " + " ".join(re.findall(r"[~<]?\w+(?:[.,]\d+)*%?", text)) + " "


def routing_fails(result: Any) -> bool:
    return bool("error" in result or result["unreachable"] or not result["deadlock_free_connections"])


def report_fails(result: Any) -> bool:
    return bool(any(routing_fails(routing) for routing in result["routings"])
                or result.get("expected", {}).get("differences")
                or result.get("diagnosis", {}).get("findings")
                or any(counter["full"] for counter in result.get("error_counters", [])))


class AgreementTest(PageCase):
    def agree(self, command: list[str], fails: Callable[[Any], object], failing: bool, status: int) -> Any:
        """`fails` reads the verdict from the JSON. Returns that JSON."""
        output = ["-o", "other.html"] if command[0] == "report" else []
        result = self.weft_json(*command, *output, status=status)
        self.assertEqual(bool(fails(result)), failing)
        done = self.open(*command, status=status)

        self.assertEqual(self.text("#status"), f"exit status {status}")
        self.assertEqual(bool(self.texts("#verdict .bad, #routings .bad")), failing, self.text("#verdict"))
        if failing:
            self.assertEqual(self.texts("#verdict p.good:first-child"), [])
        self.assertEqual(self.texts("#warnings td"), re.findall(r"(?m)^warning: (.*)$", done.stderr))
        for headline in self.texts("#verdict p, #verdict .tile"):
            if not headline.startswith(("first purchase", "in all")):  # the text calls a lone one "total"
                self.assertIn(words(headline), words(done.stdout))
        for routing in result.get("routings", result.get("results", [])):
            if "error" not in routing:
                self.routing_agrees(routing)
        shown = words(cast(str, self.browser.evaluate(WHOLE_TEXT)))
        for line in map(str.strip, done.stdout.splitlines()):
            if line and not TERMINAL_ONLY.fullmatch(line):
                self.assertIn(words(line.removeprefix("Mended:")), shown)
        return result

    def routing_agrees(self, routing: Any) -> None:
        self.choose("#routing", routing["name"])
        self.assertEqual(self.text("#routing-verdict h2"), f"Routing: {routing['name']}")
        self.assertEqual(bool(self.texts("#routing-verdict .bad")), routing_fails(routing))
        facts = {row[0]: row[1] for row in self.rows("Figures of")}
        for label, key in VERDICTS.items():
            self.assertEqual(facts[label] == "no credit loop", routing[key])
        self.assertEqual(facts["reachable"].startswith("all"), routing["unreachable"] == 0)
        if routing["max_load"]:
            self.assertRegex(facts["max load"], f"^{routing['max_load']:,} routes")
            self.assertRegex(facts["lower bound"], f"^{routing['max_load_bound']:,}[, ]")
            self.assertRegex(facts["bisection bandwidth"], f"^{routing['ebb']:.4f} ")

    def test_report(self) -> None:
        self.weft("route", RING, "--out", "tables")
        self.write("c.csv", "node,port,SymbolErrors\nsw-1,2,65535\nsw-2,200,1\n")
        self.agree(["report", TREE, "--diagnose", "--expected", TREE], report_fails, False, 0)
        self.agree(["report", TREE, "--discover", "--forwarding", "adaptive"], report_fails, False, 0)
        for flags in [[RING, "--engines", "weave,sssp,dfsssp", "--lanes", "1"],
                      [RING, "--counters", "c.csv"],
                      [RING + ",fail_links=1", "--tables", "tables"],
                      [TREE + ",fail_links=1", "--expected", TREE, "--diagnose"]]:
            with self.subTest(flags):
                self.agree(["report", *flags], report_fails, True, 0)

    def test_a_partial_scan_is_no_all_clear(self) -> None:
        self.open("report", TREE, "--discover", "--fault", "loss:rate=0.9")
        self.assertIn("on only the part that discovery found", self.text("#verdict"))
        self.assertNotRegex(self.text("#verdict"), "✓ weave")

    def test_compare(self) -> None:
        for engines, failing in [("weave,updn", False), ("weave,sssp", True), ("updn,dfsssp", True)]:
            with self.subTest(engines):
                result = self.agree(["compare", RING, "--engines", engines, "--lanes", "1"],
                                    lambda found: any(map(routing_fails, found["results"])), failing, 0)
                self.assertEqual(self.column("#routings .bad", 1),
                                 [entry["name"] for entry in result["results"] if routing_fails(entry)])

    def test_diagnose(self) -> None:
        for status, fabric in enumerate(["fattree:radix=8", "fattree:radix=8,fail=leaf0001/5+leaf0002/6"]):
            result = self.agree(["diagnose", fabric], lambda found: found["findings"], status == 1, status)
            self.assertEqual(self.column("#findings", 3), [finding["text"] for finding in result["findings"]])

    def test_flows(self) -> None:
        self.weft("route", RING, "--out", "tables")
        stale = [RING + ",fail_links=1", "--tables", "tables"]
        for status, flags in enumerate([["mesh:dims=2,hosts=4"], stale]):
            result = self.agree(["traffic", *flags, "--pattern", "shift:distance=3"],
                                lambda found: found["lost"], status == 1, status)
            self.assertIn(f"{100 * result['jobs'][0]['throughput']:.1f}%", self.text("#verdict"))

    def test_packets(self) -> None:
        for status, engine in enumerate(["weave", "sssp"]):
            result = self.agree(["traffic", RING, "--packets", "--engine", engine, "--loads", "0.25,0.5"],
                                lambda found: not found["passed"], status == 1, status)
            self.assertEqual(self.plotted("chart.data.datasets[0].data.map(({x, y}) => [x, y])")[-1],
                             [[load["offered"], load["accepted"]] for load in result["loads"]])

    def test_sweep(self) -> None:
        for engine, failing in [("weave", False), ("sssp", True)]:
            result = self.agree(
                ["sweep", "torus:dims=5x5", "--engines", engine, "--fail-links", "5", "--seeds", "2"],
                lambda found: not all(run["deadlock_free"] for run in found["runs"]), failing, 0)
            self.assertEqual(self.plotted("chart.data.datasets[0].data.map(({x, y}) => [x, y])")[0],
                             [[x, point["ebb"]["mean"]] for x, point in zip([0, 10], result["points"])])

    def test_plan(self) -> None:
        search = [*PLAN, "--families", "fattree"]
        chosen = self.agree(search, lambda found: not found["passed"], False, 0)["chosen"]
        self.assertIn([chosen["total_cost"], chosen["mix_gbps"]],
                      self.plotted("chart.data.datasets[0].data.map(({x, y}) => [x, y])")[0])
        for flags in [[], ["--choose", chosen["id"]]]:
            self.agree([*search, "--max-cost", "1", *flags], lambda found: not found["passed"], True, 1)

    def test_run(self) -> None:
        for status, engine in enumerate(["weave", "sssp"]):
            stage = {"stage": "route", "engines": [engine], "expect": {"deadlock_free": True}}
            self.agree(["run", self.scenario("s.json", RING, stage)],
                       lambda found: found["failed"], status == 1, status)
        self.agree(["run", self.scenario("s.json", "absent.txt", stage)],
                   lambda found: found["failed"], True, 2)

    def test_ethernet_discovery(self) -> None:
        self.write("links.csv", "device_a,port_a,device_b,port_b\nnode00001,eth0,node00002,eth0\n")
        for status, flags in enumerate([["--inventory"], ["--links", "links.csv"]]):
            self.agree(["discover", "eth", "--emulate", TREE, *flags],
                       lambda found: found["score"]["missing"] + found["score"]["wrong"], status == 1, status)

    def test_recorded_walks(self) -> None:
        self.weft("snmp", "export", str(SOURCE / "examples/site/site.fabric.json"), "--out", "walks")
        walks = ["discover", "eth", "--walks", "walks"]
        self.weft(*walks, "-o", "links.csv")
        self.write("moved.csv", (self.folder / "links.csv").read_text().replace("Gi0/24", "Gi0/23"))
        self.agree(walks, lambda found: found["conflicts"], False, 0)
        for status, links in enumerate(["links.csv", "moved.csv"]):
            self.agree([*walks, "--links", links], lambda found: found["score"]["wrong"], status == 1, status)
        self.write("s.json", {"stages": [{"stage": "discover_eth", "walks": "walks", "links": "moved.csv"}]})
        self.agree(["run", "s.json"], lambda found: found["failed"], True, 1)


class CoverageTest(CommandCase):
    def test_no_command_with_a_page_is_left_out(self) -> None:
        def with_pages(command: list[str]) -> list[str]:
            usage = self.weft(*command, "--help")
            listed = re.search(r"(?ms)^Commands:\n(.*?)\n\n", usage)
            below = re.findall(r"(?m)^  (\S+)", listed[1]) if listed else []
            own = [" ".join(command)] if re.search(r"(?m)^ +--html ", usage) else []
            return own + [found for name in below for found in with_pages([*command, name])]

        self.assertCountEqual(with_pages([]),
                              ["compare", "diagnose", "traffic", "sweep", "plan", "run", "discover eth"])
