"""Drives Weft's pages in Chromium. Usage: page_test.py WEFT [TEST...]"""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import cast

from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from browser import Browser

SOURCE = Path(__file__).resolve().parents[2]
TREE = "fattree:radix=4,levels=3"
RING = "torus:dims=5"
BLUE, VERMILION, PURPLE, AMBER = (0, 114, 178), (213, 94, 0), (176, 48, 124), (230, 159, 0)


class PageTest(unittest.TestCase):
    command: str
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.quit)

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.page = self.folder / "page.html"
        self.browser.get("about:blank")
        self.browser.requests()

    def tearDown(self) -> None:
        self.assertEqual(self.browser.messages("browser"), [])
        requests = {url for url in self.browser.requests() if not url.startswith("data:")}
        self.assertEqual(requests, {self.page.as_uri()})

    def weft(self, *words: str, status: int = 0) -> str:
        done = subprocess.run([self.command, *words], capture_output=True, text=True, cwd=self.folder)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout

    def open(self, *words: str, status: int = 0) -> None:
        self.weft(*words, "-o" if words[0] == "report" else "--html", str(self.page), status=status)
        self.browser.get(self.page.as_uri())
        self.browser.settle()

    def find(self, selector: str) -> WebElement:
        wait = WebDriverWait(self.browser, 30, 0.05)
        found: WebElement = wait.until(lambda browser: browser.find_element(By.CSS_SELECTOR, selector))
        return found

    def column(self, within: str, number: int) -> list[str]:
        cells = self.browser.find_elements(By.CSS_SELECTOR, f"{within} td:nth-child({number})")
        return [cell.text for cell in cells]

    def enter(self, field: str, text: str) -> None:
        self.find(field).clear()
        self.find(field).send_keys(text, Keys.ENTER)

    def choose(self, menu: str, text: str) -> None:
        Select(self.find(menu)).select_by_visible_text(text)  # type: ignore[no-untyped-call]
        self.browser.settle()

    def is_marked_in(self, colour: tuple[int, int, int]) -> bool:
        """Reads a copy, since reading the map's own pixels again draws a warning from the browser."""
        return bool(self.browser.evaluate(f"""
            (pen => (pen.drawImage(map, 0, 0), pen.getImageData(0, 0, map.width, map.height).data))
              (new OffscreenCanvas(map.width, map.height).getContext("2d"))
              .some((_, i, all) => i % 4 == 0 && {list(colour)}.every((part, j) => all[i + j] == part))"""))

    def picture(self) -> object:
        return self.browser.evaluate("picture.toDataURL()")

    def plotted(self, what: str) -> list[list[object]]:
        all_drawn = "[...document.querySelectorAll('.chart canvas')].every(canvas => Chart.getChart(canvas))"
        WebDriverWait(self.browser, 30, 0.05).until(lambda _: self.browser.evaluate(all_drawn))
        charts = self.browser.evaluate(f"Object.values(Chart.instances).map(chart => {what})")
        return cast(list[list[object]], charts)

    def test_searches_traces_and_switches_metric(self) -> None:
        nodes = json.loads(self.weft("convert", TREE, "--to", "json"))["nodes"]
        hosts = [node["description"] for node in nodes if node["kind"] == "adapter"]
        spine = next(node for node in nodes if node["description"] == "spine0003")
        (self.folder / "c.csv").write_text(f"guid,port,SymbolErrors\n{spine['guid']},2,77\n")
        self.open("report", TREE, "--counters", "c.csv")
        self.assertRegex(self.find("#verdict").text, r"(?s)Reachable\n. 100%.*Deadlock-free\n. Yes.*bound")

        for query in ["SPINE0003", spine["guid"], str(spine["addresses"][0]["lid"])]:
            self.enter("#search", query)
            self.assertEqual(self.find("#panel h3").text, "spine0003")
            self.assertEqual(self.column("#panel", 4), ["", "77", "", ""])
            self.find("#panel .close").click()
        self.assertEqual(self.column("#degraded", 4), ["SymbolErrors 77"])

        self.assertFalse(self.is_marked_in(BLUE))
        for source, destination in [(hosts[0], hosts[-1]), (hosts[9], hosts[2])]:
            self.enter("#from", source)
            self.enter("#to", destination)
            self.find("#arrival")
            self.browser.settle()
            hops = json.loads(self.weft("trace", TREE, source, destination, "--json"))["hops"]
            exits = [f"{hop['description']} [{hop['out_port']}]" for hop in hops]
            self.assertEqual(self.column("#panel", 2), exits)
        self.assertTrue(self.is_marked_in(BLUE))

        pictures = {self.picture()}
        self.choose("#metric", "Route load")
        busiest = json.loads(self.weft("route", TREE, "--json"))["max_load"]
        self.assertEqual(self.column("#hottest", 4)[0], str(busiest))
        pictures.add(self.picture())
        self.choose("#metric", "Link speed")
        self.assertIn("4xQDR (32 Gbit/s)", self.find("#legend").text)
        pictures.add(self.picture())
        self.find(".zoom button").click()
        WebDriverWait(self.browser, 30, 0.05).until(lambda _: self.picture() not in pictures)
        self.assertEqual(len(pictures), 3)

    def test_a_click_shows_ports_and_a_heading_sorts(self) -> None:
        self.open("report", "mesh:dims=3x3")
        self.find("#map").click()
        self.assertEqual(self.find("#panel h3").text, "sw-1-1")
        self.assertEqual(self.column("#panel", 1), ["1", "2", "3", "4", "5"])
        self.find("#panel th").click()
        self.assertEqual(self.column("#panel", 1), ["5", "4", "3", "2", "1"])

    def test_compare_draws_the_credit_loop_of_the_chosen_routing(self) -> None:
        self.open("compare", RING, "--engines", "sssp,updn")
        self.assertIn("credit loop of 5 cables", self.find("#verdict").text)
        self.assertTrue(self.is_marked_in(VERMILION))
        self.assertEqual(self.plotted("chart.data.datasets[0].data"), [[0, 0, 0, 10, 0], [0, 0, 4, 0, 6]])
        self.choose("#routing", "updn")
        self.assertIn("no credit loop", self.find("#verdict").text)
        self.assertFalse(self.is_marked_in(VERMILION))

    def test_balance_is_the_gap_to_a_named_bound(self) -> None:
        guids = [node["guid"] for node in json.loads(self.weft("convert", RING, "--to", "json"))["nodes"]
                 if node["description"].startswith(("node00001", "node00002"))]
        (self.folder / "compute").write_text("\n".join(guids))
        self.open("compare", RING, "--engines", "sssp,updn", "--compute-nodes", "compute")
        self.assertRegex(self.find("#verdict").text, r"Balance\n. Optimal\nmax load 3, bound 3")
        self.assertIn("below 3. That is set by the mean load", self.find(".histograms").text)
        self.assertIn("Among 2 compute nodes alone", self.find("#compute-nodes").text)
        self.assertEqual(self.column("#compute-nodes", 4), ["1", "1"])
        self.assertEqual(self.column("#compute-nodes", 6), ["optimal", "optimal"])
        self.choose("#routing", "updn")
        self.assertIn("33.3% over bound\nmax load 4, bound 3", self.find("#verdict").text)

    def test_mixed_rates_show_the_load_by_rate(self) -> None:
        fabric = json.loads(self.weft("convert", RING + ",rate=4xEDR", "--to", "json"))
        fabric["cables"][-1]["rate"] = "1xEDR"  # between two switches, where sssp puts 3 routes
        (self.folder / "slow.json").write_text(json.dumps(fabric))
        self.open("compare", "slow.json", "--engines", "sssp,weave")
        self.assertIn("Max load by rate\n12\n", self.find("#verdict").text)
        self.assertIn("Max load by rate Bisection bandwidth", self.find("body").text.replace("\n", " "))

    def test_a_verdict_names_the_traffic_that_it_holds_for(self) -> None:
        self.open("report", "torus:dims=5x5,hosts=2", "--engines", "dfsssp")
        self.assertRegex(self.find("#verdict").text, r"Only on own SLs\n.*connections; multicast not judged")
        self.assertIn("Credit loop on SL 0", self.find("body").text)
        self.assertTrue(self.is_marked_in(VERMILION))

    def test_a_loop_names_its_multicast_group(self) -> None:
        self.weft("route", RING, "--engine", "updn", "--out", "t")
        switches = re.findall(r"Switch 0x\w+", (self.folder / "t/opensm.fdbs").read_text())
        tables = [f"{heading}\n0xC000 : 0x001 0x002 0x003\n" for heading in switches]
        (self.folder / "trees").write_text("".join(tables))
        self.open("report", RING, "--tables", "t", "--mcfdbs", "trees")
        self.assertRegex(self.find("#verdict").text, r"No\ncredit loop of 5 cables; multicast included")
        self.assertIn("multicast group 0xc000", self.find("body").text)

    def test_run_draws_what_each_discovery_found(self) -> None:
        self.open("run", str(SOURCE / "scenarios/infiniband/broken-fabric.json"))
        self.assertIn("0 missing, 0 wrong, 9 undecided", self.find("#verdict").text)
        self.choose("#sheet", "broken-fabric: cold")
        self.assertFalse(self.is_marked_in(VERMILION) or self.is_marked_in(PURPLE))
        self.choose("#sheet", "broken-fabric: miscabled")
        self.assertTrue(self.is_marked_in(VERMILION) and self.is_marked_in(PURPLE))

    def test_ethernet_discovery_draws_missing_and_wrong_links(self) -> None:
        emulate = ["discover", "eth", "--emulate", "fattree:radix=12", "--inventory"]
        self.open(*emulate)
        self.assertRegex(self.find("#verdict").text, r"Ethernet discovery\n. Exact")
        self.assertFalse(self.is_marked_in(VERMILION) or self.is_marked_in(PURPLE))

        found = json.loads(self.weft(*emulate, "--json"))
        rows = [[link[end][part] for end in "ab" for part in ("device", "port")] for link in found["links"]]
        lost = rows.pop(next(i for i, row in enumerate(rows) if row[2] == "node00007"))
        rows.append([*lost[:2], "</script>ghost", "eth9"])
        lines = ["device_a,port_a,device_b,port_b", *(",".join(row) for row in rows)]
        (self.folder / "links.csv").write_text("\n".join(lines) + "\n")
        self.open(*emulate, "--links", "links.csv", status=1)
        self.assertIn("1 missing, 1 wrong, 0 undecided", self.find("#verdict").text)
        self.assertEqual(self.column("#degraded", 2), ["node00007 [eth0]", "</script>ghost [eth9]"])
        self.assertEqual(self.column("#degraded", 4), ["missing", "wrong"])
        self.assertTrue(self.is_marked_in(VERMILION) and self.is_marked_in(PURPLE))
        host = next(device for device in found["devices"] if device["name"] == "node00007")
        self.enter("#search", host["mac"].upper())
        self.assertEqual(self.find("#panel h3").text, "node00007")
        self.assertEqual(self.column("#panel", 1), ["eth0"])

    def test_run_puts_a_failed_ethernet_discovery_first(self) -> None:
        stages = [{"stage": "route"},
                  {"stage": "discover_eth", "devices": [{"quirks": ["lldp-off"], "aged": 0.9}]}]
        scenario = {"format": "weft-scenario", "version": 1, "fabric": "fattree:radix=12", "stages": stages}
        (self.folder / "aged.json").write_text(json.dumps(scenario))
        self.open("run", "aged.json", status=1)
        self.assertEqual(self.find("h1").text, "aged: discover eth")
        self.assertIn("undecided", self.column("#degraded", 4))
        self.assertTrue(self.is_marked_in(AMBER))
        self.choose("#sheet", "aged: as designed")
        self.assertRegex(self.find("#verdict").text, r"(?s)Reachable.*Ethernet discovery")

    def test_crowded_tiers_are_bundled_and_counted(self) -> None:
        self.open("report", "fattree:radix=20,levels=3", "--engine", "sssp", "--bisections", "0")
        self.assertEqual(self.find(".captions").text.split(),
                         ["200", "leaves", "2,000", "hosts", "200", "spines", "100", "cores"])
        bundled = self.picture()
        self.find("#bundles").click()
        self.assertNotEqual(self.picture(), bundled)

    def test_sweep_plots_bandwidth_against_failures(self) -> None:
        study = ["sweep", "torus:dims=4x4", "--engines", "sssp", "--fail-links", "4", "--seeds", "2"]
        self.open(*study)
        points = json.loads(self.weft(*study, "--json"))["points"]
        self.assertEqual(self.plotted("chart.data.datasets[0].data.map(({x, y}) => [x, y])")[0],
                         [[0, 100 * points[0]["ebb"]["mean"]], [12.5, 100 * points[1]["ebb"]["mean"]]])

    def test_plan_plots_cost_against_bandwidth(self) -> None:
        catalogue = str(SOURCE / "examples/planning/catalogue.csv")
        search = ["plan", "--catalogue", catalogue, "--hosts", "90", "--families", "fattree", "--seeds", "1"]
        self.open(*search)
        chosen = json.loads(self.weft(*search, "--json"))["chosen"]
        self.assertIn(chosen["id"], self.find("#verdict").text)
        self.assertIn([chosen["total_cost"], chosen["mix_gbps"]],
                      self.plotted("chart.data.datasets[0].data.map(({x, y}) => [x, y])")[0])

    def test_traffic_plots_latency_against_load(self) -> None:
        study = ["traffic", TREE, "--packets", "--loads", "0.25,0.5", "--duration", "100"]
        self.open(*study)
        self.assertEqual(self.column("main", 1), ["25", "50"])
        low, high = cast(list[float], self.plotted("chart.data.datasets[0].data.map(({y}) => y)")[0])
        self.assertTrue(0 < low < high)

    def test_flows_show_the_throughput_of_the_json(self) -> None:
        study = ["traffic", "mesh:dims=2,hosts=4", "--pattern", "shift:distance=3"]
        self.open(*study)
        throughput = json.loads(self.weft(*study, "--json"))["jobs"][0]["throughput"]
        self.assertIn(f"{100 * throughput:.1f}%", self.find("#verdict").text)
        self.assertIn('"node00002 HCA-1" -> "node00005 HCA-1"', self.find("main").text)

    def test_a_route_that_does_not_arrive_says_where_it_ends(self) -> None:
        self.weft("route", "mesh:dims=2", "--out", "tables")
        self.open("report", "mesh:dims=2,fail_links=1", "--tables", "tables", "--expected", "mesh:dims=2")
        self.assertEqual(self.column("#degraded", 4), ["missing"])
        self.enter("#from", "node00001")
        self.enter("#to", "node00002")
        self.assertRegex(self.find("#arrival").text, r"Does not arrive: sw-0 .* has no cable")

    def test_findings_are_listed_and_marked(self) -> None:
        damaged = "fattree:radix=8,fail=leaf0001/5"
        self.open("diagnose", damaged, status=1)
        self.assertEqual(self.column("#findings", 2), ["missing_cable"])
        self.assertTrue(self.is_marked_in(VERMILION))
        self.find("#findings tbody tr").click()
        self.assertRegex(self.find("#panel").text, r"(?s)leaf0001/5 to spine0001/1.*Once mended")
        listed = self.find("#findings").text
        self.open("report", damaged, "--diagnose")
        self.assertEqual(self.find("#findings").text, listed)

    def test_descriptions_stay_text(self) -> None:
        names = ["</script><script>window.ran=1</script>", "<!--<script>",
                 "=1+1 \"a\" 'b' <img src=x onerror=window.ran=1>"]
        fabric = json.loads(self.weft("convert", RING, "--to", "json"))
        fabric["name"] = names[0]
        for node, name in zip(fabric["nodes"], names):
            node["description"] = name
        (self.folder / "f.json").write_text(json.dumps(fabric))
        (self.folder / "c.csv").write_text(f"guid,port,<img src=x>\n{fabric['nodes'][0]['guid']},1,5\n")
        self.open("report", "f.json", "--counters", "c.csv")
        self.assertEqual(self.find("h1").text, names[0])
        self.assertEqual(self.find("#legend b").text, "<img src=x>")
        for name in names:
            self.enter("#search", name)
            self.assertEqual(self.find("#panel h3").text, name)
        self.assertEqual(self.browser.evaluate("[window.ran, document.images.length]"), [None, 0])
        self.open("diagnose", "f.json:fail_links=1", status=1)
        self.assertTrue(all(name in self.find("#findings").text for name in names))
        self.assertEqual(self.browser.evaluate("[window.ran, document.images.length]"), [None, 0])

    def test_a_fabric_without_switches(self) -> None:
        (self.folder / "pair.net").write_text('Hca 1 "a"\n[1] "b"[1]\n\nHca 1 "b"\n[1] "a"[1]\n')
        self.open("report", "pair.net")
        self.enter("#from", "a")
        self.enter("#to", "b")
        self.assertIn("over 1 cable", self.find("#arrival").text)

    @unittest.skipUnless(os.environ.get("WEFT_CAPTURES"), "WEFT_CAPTURES is not set")
    def test_selene_takes_under_ten_megabytes(self) -> None:
        self.open("report", os.environ["WEFT_CAPTURES"] + "/ib/selene-compute.txt", "--engine", "sssp")
        self.assertLess(self.page.stat().st_size, 10_000_000)
        self.enter("#from", "luna-0030 mlx5_0")
        self.enter("#to", "luna-0478 mlx5_8")
        self.assertIn("Arrives", self.find("#arrival").text)


if __name__ == "__main__":
    PageTest.command = str(Path(sys.argv.pop(1)).resolve())
    unittest.main()
