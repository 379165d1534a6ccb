"""Results that a page must not hide or soften."""

import re

from page_case import (AMBER, CAPTURES, PLAN, PURPLE, RING, SOURCE, TREE, VERMILION, PageCase,
                       needs_captures)

CAPTURE = """src/query_smp.c:195; umad (DR path slid 0; dlid 0; 0,1,3 Attr 0x11:0) bad status 110; \\
Connection timed out
Switch 4 "S-0000000000000010" # "leaf" base port 0 lid 1 lmc 0
[1] "H-0000000000000020"[1](21) # "alpha HCA-1" lid 7 4xEDR
[2] "H-0000000000000030"[1](31) # "beta HCA-1" lid 0 4xEDR

Ca 1 "H-0000000000000020" # "alpha HCA-1"
[1](21) "S-0000000000000010"[1] # lid 7 lmc 0 "leaf" lid 1 4xEDR

Ca 1 "H-0000000000000030" # "beta HCA-1"
[1](31) "S-0000000000000010"[2] # lid 0 lmc 0 "leaf" lid 1 4xEDR
"""
STAND_INS = "JSON.parse(data.textContent).sheets[0].view.endpoints.filter(({standIn}) => standIn)"


class ResultsTest(PageCase):
    def test_a_provoked_deadlock_is_shown_with_its_cycle(self) -> None:
        command = ["traffic", RING, "--packets", "--engine", "sssp"]
        self.open(*command, status=1)
        result = self.weft_json(*command, status=1)
        runs = [*result["loads"], result.get("provoked")]
        deadlock = next(run["deadlock"] for run in runs if run["deadlock"])
        self.assertIn(f"DEADLOCK at {deadlock['at_us']:.1f} us", self.text("#verdict .bad"))
        self.assertEqual(self.texts("#verdict .good"), [])
        self.assertEqual([row[0].split('"')[1] for row in self.rows("Blocked cycle")],
                         [step["from"]["description"] for step in deadlock["cycle"]])

    def test_a_full_or_steady_error_counter_is_listed_first(self) -> None:
        full = "full, and has stopped counting"
        for before, after, trend in [(60000, 65535, full), (65535, 65535, full), (900, 900, "steady")]:
            self.write("c.csv", "time,node,port,SymbolErrors\n0,sw-0,2,0\n60,sw-0,2,0\n"
                                f"0,sw-1,2,0\n60,sw-1,2,1\n0,sw-3,2,{before}\n60,sw-3,2,{after}\n")
            self.open("report", RING, "--counters", "c.csv")
            self.assertIn("Error counters above 0: 2", self.text("#verdict .bad"))
            first, second = self.rows("Error counters")
            self.assertRegex(first[0], '^"sw-3" port 2 ')
            self.assertEqual(first[1:], ["SymbolErrors", f"{after:,}", trend])
            self.assertEqual(second[2:], ["1", "rises by 60 an hour"])
            self.assertEqual(self.column("#hottest", 1)[0], "sw-3 [2]")

    def test_a_partial_scan_and_assigned_lids_are_told(self) -> None:
        self.open("report", self.write("scan.txt", CAPTURE))
        self.assertRegex(self.text("#warnings"), r"(?s)may have missed nodes.*assigned LIDs to 1 of 3")
        self.enter("#search", "alpha")
        self.assertRegex(self.text("#panel .note"), r"LID 7\n")
        self.enter("#search", "beta")
        self.assertIn("LID 2 (assigned by Weft)", self.text("#panel .note"))

    @needs_captures
    def test_real_captures_keep_their_warnings(self) -> None:
        self.open("report", f"{CAPTURES}/ib/timeout-banner.txt")
        self.assertIn("may have missed nodes", self.text("#warnings"))
        done = self.open("report", f"{CAPTURES}/ib/director-putty.txt", "--engine", "minhop")
        [count] = re.findall(r"assigned LIDs to (\d+) of", done.stderr)
        self.assertIn(f"assigned LIDs to {count} of", self.text("#warnings"))
        self.assertEqual(self.browser.evaluate(f"{STAND_INS}.length"), int(count))
        self.enter("#search", str(self.browser.evaluate(f"{STAND_INS}[0].guid")))
        self.assertIn("(assigned by Weft)", self.text("#panel .note"))

    def test_differences_are_those_of_diff(self) -> None:
        spec = "fattree:radix=8"
        site = re.sub(r"([0-9a-f]{4})([0-9a-f]{12})\b", r"7777\2", self.weft("convert", spec, "--to", "json"))
        guid = next(node["guid"] for node in self.fabric(self.write("before.json", site))["nodes"]
                    if node["description"] == "leaf0002")
        self.write("after.json", site.replace(guid, "0x00000000deadbe00"))
        self.assertEqual(self.weft_json("diff", "before.json", "after.json", status=1)["differences"], 1)
        self.open("report", "after.json", "--expected", "before.json")
        self.assertIn("1 cabling difference;", self.text("#verdict .bad"))
        self.assertIn("0x00000000deadbe00", self.rows("replaced nodes")[0][0])
        self.assertFalse(self.is_marked_in(VERMILION) or self.is_marked_in(PURPLE))
        self.open("report", "after.json", "--expected", spec)
        self.assertIn("no cabling differences", self.text("#verdict .good"))
        self.open("report", "after.json:fail=leaf0002/5", "--expected", spec)
        self.assertEqual(self.rows("Cables marked"), [["leaf0002 [5]", "spine0001 [2]", "4xQDR", "missing"]])
        self.assertTrue(self.is_marked_in(VERMILION))

    def test_run_puts_the_failure_first(self) -> None:
        routes = [{"stage": "route", "engines": [engine], "expect": {"deadlock_free": True}}
                  for engine in ["weave", "sssp"]]
        self.open("run", self.scenario("fine.json", RING, routes[0]),
                  self.scenario("loop.json", RING, *routes), status=1)
        self.assertRegex(self.text("#verdict"), r"^✕ route sssp: .*deadlock_free.*\n+✕ 1 passed, 1 failed")
        self.assertEqual(self.texts("#sheet option"), ["✕ loop", "fine"])
        self.assertEqual(self.column("#steps .bad", 2), ["route sssp"])
        self.assertRegex(self.text("#routing-verdict"), r"(?s)^Routing: sssp.*deadlock-free\s+✕ NO")

    def test_run_puts_a_failed_ethernet_discovery_first(self) -> None:
        aged = {"stage": "discover_eth", "devices": [{"quirks": ["lldp-off"], "aged": 0.9}]}
        self.open("run", self.scenario("aged.json", "fattree:radix=12", {"stage": "route"}, aged), status=1)
        self.assertEqual(self.text("h1"), "aged: discover eth")
        self.assertIn("undecided", self.column("#marked", 4))
        self.assertTrue(self.is_marked_in(AMBER))
        self.choose("#sheet", "✕ aged: as designed")
        self.assertIn("discover eth", self.text("#verdict .bad"))
        self.assertIn("reachable", self.text("#routing-verdict"))

    def test_run_draws_what_each_discovery_found(self) -> None:
        self.open("run", str(SOURCE / "scenarios/infiniband/broken-fabric.json"))
        self.assertIn("0 missing, 0 wrong, 9 undecided", self.text("#steps"))
        self.choose("#sheet", "broken-fabric: cold")
        self.assertFalse(self.is_marked_in(VERMILION) or self.is_marked_in(PURPLE))
        self.choose("#sheet", "broken-fabric: miscabled")
        self.assertTrue(self.is_marked_in(VERMILION) and self.is_marked_in(PURPLE))

    def test_compare_says_whose_verdict_it_shows(self) -> None:
        self.open("compare", RING)
        self.assertEqual(self.text("#routing-verdict h2"), f"Routing: {self.column('#routings', 1)[0]}")
        self.choose("#routing", "sssp")
        self.assertRegex(self.text("#routing-verdict"),
                         r"(?s)^Routing: sssp.*✕ NO.*✓ 3\s+so the max load is optimal")
        self.assertTrue(self.is_marked_in(VERMILION))
        self.find(f"#routings tbody tr:nth-child({self.column('#routings', 1).index('updn') + 1})").click()
        self.assertRegex(self.text("#routing-verdict"), r"(?s)^Routing: updn.*✓ yes.*33.3% over it")
        self.assertFalse(self.is_marked_in(VERMILION))
        histograms = self.plotted("chart.data.datasets[0].data")
        self.assertTrue([0, 0, 0, 10, 0] in histograms and [0, 0, 4, 0, 6] in histograms)

    def test_runs_that_were_not_routed_are_counted_apart(self) -> None:
        study = ["sweep", "torus:dims=4x4,hosts=2", "--engines", "weave,dfsssp", "--lanes", "2",
                 "--fail-links", "1,2,4,8"]
        self.open(*study)
        result = self.weft_json(*study)
        refused = [run for run in result["runs"] if run["error"]]
        routed = len(result["runs"]) - len(refused)
        self.assertTrue(refused)
        totals = dict((label, value) for label, value in self.rows("In all"))
        self.assertEqual(totals["routed"], f"{routed} of {len(result['runs'])} runs")
        self.assertEqual(totals["deadlock-free on own SLs"], f"{routed} of {routed} routed runs")
        self.assertEqual(totals["no pair lost"], f"{routed} of {routed} routed runs")
        self.assertIn(refused[0]["error"], self.text("#verdict"))
        self.assertEqual([(row[1], row[3]) for row in self.rows("Runs that were not routed")],
                         [(str(run["run"]), run["error"]) for run in refused])
        captions = self.plotted("chart.data.datasets.flatMap(({data}) => data.map(one => one.caption))")[0]
        self.assertEqual(captions, [f"{point['errors']} of {point['runs']} not routed" * (point["errors"] > 0)
                                    for point in result["points"]])

    def test_ethernet_faults_are_listed_and_marked(self) -> None:
        emulate = ["discover", "eth", "--emulate", TREE, "--inventory"]
        found = self.weft_json(*emulate)
        rows = [[link[end][part] for end in "ab" for part in ("device", "port")] for link in found["links"]]
        link = next(row for row in rows if row[2] == "node00007")

        def open_links(links: list[list[str]]) -> None:
            lines = ["device_a,port_a,device_b,port_b", *map(",".join, links)]
            self.open(*emulate, "--links", self.write("links.csv", "\n".join(lines) + "\n"), status=1)

        open_links([*(row for row in rows if row != link), [*link[:2], "</script>ghost", "eth9"]])
        self.assertRegex(self.text("#verdict .bad"), "1 missing, 1 wrong, 0 undecided")
        self.assertEqual(self.column("#marked", 2), ["node00007 [eth0]", "</script>ghost [eth9]"])
        self.assertEqual(self.column("#marked", 4), ["missing", "wrong"])
        self.assertTrue(self.is_marked_in(VERMILION) and self.is_marked_in(PURPLE))

        mac = next(device["mac"] for device in found["devices"] if device["name"] == "node00007")
        open_links([*rows, [*link[:2], mac, link[3]]])
        self.assertRegex(self.text("#verdict .bad"), r"duplicates\s+✕ 1")
        self.assertEqual(self.texts("#verdict .good"), [])
        self.assertIn(mac, self.rows("Duplicates")[0][0])

    def test_a_plan_has_the_figures_of_its_text_and_its_phases(self) -> None:
        search = [*PLAN, "--families", "fattree", "--growth", "50"]
        self.open(*search)
        chosen = self.weft_json(*search)["chosen"]
        row = next(row for row in self.rows("Pareto front") if row[0] == chosen["id"])
        self.assertEqual(row[6:9], [f"{gbps:.1f}" for gbps in [
            chosen["gbps"]["mean"], chosen["gbps_after_failures"]["mean"], chosen["shift_gbps"]]])
        self.assertEqual(self.rows("Cost$"), [[label, f"{chosen[key]:,.0f}"] for label, key in [
            ("first purchase", "cost"), ("later phases", "growth_cost"), ("in all", "total_cost")]])
        self.assertEqual([self.rows(f"Phase {number}")[-1][3] for number in (1, 2)],
                         [f"{phase['cost']:,.0f}" for phase in chosen["phases"]])
        self.assertRegex(self.text("main"), r"Assumptions\s+Designs: .*\s+Gb/s an adapter in random")
        self.assertIn("ILLUSTRATIVE", self.text("#verdict .doubtful"))

    def test_three_deadlock_verdicts_that_differ_are_all_at_the_top(self) -> None:
        self.open("report", "torus:dims=5x5,hosts=2", "--engines", "dfsssp")
        self.assertRegex(self.text("#routing-verdict"),
                         r"(?s)on own SLs\s+✓ no credit loop\s+for connections\s+✕ NO.*all on SL 0\s+! NO")
        self.assertIn("dfsssp: Failed, though the tables pass if", self.text("#verdict .bad"))
        self.assertTrue(self.rows("Credit loop on SL 0") and self.is_marked_in(VERMILION))

    def test_a_forwarding_mode_is_named_with_its_load(self) -> None:
        self.open("report", TREE, "--forwarding", "adaptive")
        self.assertRegex(self.text("#routing-verdict"),
                         r"(?s)forwarding\s+adaptive.*even-split load.*ideal split")
        self.enter("#from", "node00001")
        self.enter("#to", "node00016")
        self.find("#arrival")
        self.assertIn("static ports", self.text("#panel"))

    def test_mixed_rates_and_compute_nodes_have_their_own_loads(self) -> None:
        fabric = self.fabric(RING + ",rate=4xEDR")
        fabric["cables"][-1]["rate"] = "1xEDR"  # between two switches, where sssp puts 3 routes
        self.write("compute", "\n".join(node["guid"] for node in fabric["nodes"]
                                        if node["description"].startswith(("node00001", "node00002"))))
        self.write("slow.json", fabric)
        self.open("compare", "slow.json", "--engines", "sssp", "--compute-nodes", "compute")
        self.assertRegex(self.text("#routing-verdict"), r"max load by rate\s+12 routes")
        self.assertEqual(self.rows("Among the compute nodes alone, 2 of")[0][3:6], ["1", "1", "optimal"])

    def test_a_loop_names_its_multicast_group(self) -> None:
        self.weft("route", RING, "--engine", "updn", "--out", "t")
        switches = re.findall(r"Switch 0x\w+", (self.folder / "t/opensm.fdbs").read_text())
        self.write("trees", "".join(f"{heading}\n0xC000 : 0x001 0x002 0x003\n" for heading in switches))
        self.open("report", RING, "--tables", "t", "--mcfdbs", "trees")
        self.assertIn("multicast makes a credit loop", self.text("#routing-verdict .bad"))
        self.assertIn("multicast group 0xc000", [row[3] for row in self.rows("Credit loop")])

    def test_findings_are_listed_and_marked(self) -> None:
        damaged = "fattree:radix=8,fail=leaf0001/5"
        self.open("diagnose", damaged, status=1)
        self.assertEqual(self.column("#findings", 2), ["missing_cable"])
        self.assertTrue(self.is_marked_in(VERMILION))
        self.find("#findings tbody tr").click()
        self.assertRegex(self.text("#panel"), r"(?s)leaf0001/5 to spine0001/1.*Mended")
        listed = self.text("#findings")
        self.open("report", damaged, "--diagnose")
        self.assertEqual(self.text("#findings"), listed)
