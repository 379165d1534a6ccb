"""Finding things on a map: search, routes, marks and labels."""

import itertools
import json
from typing import cast

from selenium.webdriver.common.keys import Keys

from page_case import BLUE, RING, TREE, PageCase

# The boxes of the labels that the map writes while it draws once more.
LABEL_BOXES = """(() => {
  const [pen, boxes] = [map.getContext("2d"), []];
  pen.clearRect = () => boxes.splice(0);
  pen.fillText = (text, x, y) => {
    const size = pen.measureText(text);
    const [a, b] = [[x - size.actualBoundingBoxLeft, y - size.actualBoundingBoxAscent],
                    [x + size.actualBoundingBoxRight, y + size.actualBoundingBoxDescent]]
      .map(([across, down]) => pen.getTransform().transformPoint({x: across, y: down}));
    boxes.push([text, Math.min(a.x, b.x), Math.min(a.y, b.y), Math.max(a.x, b.x), Math.max(a.y, b.y)]);
  };
  document.querySelector(".zoom :last-child").click();
  return boxes;
})()"""


class MapTest(PageCase):
    def test_searches_traces_and_switches_metric(self) -> None:
        nodes = self.fabric(TREE)["nodes"]
        hosts = [node["description"] for node in nodes if node["kind"] == "adapter"]
        spine = next(node for node in nodes if node["description"] == "spine0003")
        (self.folder / "c.csv").write_text(f"guid,port,SymbolErrors\n{spine['guid']},2,77\n")
        self.open("report", TREE, "--counters", "c.csv")

        for query in ["SPINE0003", spine["guid"], str(spine["addresses"][0]["lid"])]:
            self.enter("#search", query)
            self.assertEqual(self.find("#panel h3").text, "spine0003")
            self.assertEqual(self.column("#panel", 4), ["", "77", "", ""])
            self.find("#panel .close").click()
        self.assertEqual(self.rows("Error counters")[0][1:3], ["SymbolErrors", "77"])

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
        self.until(lambda: self.picture() not in pictures)
        self.assertEqual(len(pictures), 3)

    def test_a_click_shows_ports_and_a_heading_sorts(self) -> None:
        self.open("report", "mesh:dims=3x3")
        self.find("#map").click()
        self.assertEqual(self.find("#panel h3").text, "sw-1-1")
        self.assertEqual(self.column("#panel", 1), ["1", "2", "3", "4", "5"])
        self.find("#panel th").click()
        self.assertEqual(self.column("#panel", 1), ["5", "4", "3", "2", "1"])

    def test_ethernet_addresses_are_found_in_every_spelling(self) -> None:
        devices = self.fabric(TREE)["ethernet"]["devices"]
        host = next(device for device in devices if device.get("bmc"))
        switch = next(device for device in devices if len(device["ports"]) > 3)
        self.open("discover", "eth", "--emulate", TREE)
        for device, mac in [(host, host["bmc"]["mac"]), (switch, switch["ports"][2]["mac"])]:
            parts = mac.split(":")
            bare = "".join(parts)
            for spelling in [mac, "-".join(parts).upper(), bare, "0x" + bare, " ".join(parts).upper(),
                             f"{bare[:4]}.{bare[4:8]}.{bare[8:]}", f"{bare[:4]}-{bare[4:8]}-{bare[8:]}",
                             f"{bare[:6]}-{bare[6:]}", ":".join(f"{int(part, 16):x}" for part in parts),
                             f"{mac} ?"]:
                with self.subTest(spelling):
                    self.enter("#search", spelling)
                    self.assertEqual(self.text("#panel h3"), device["name"])
                    self.assertIn(mac, self.text("#panel"))
                    self.find("#panel").send_keys(Keys.ESCAPE)
        self.enter("#search", f"{switch['name']} {switch['ports'][2]['name']}")
        self.assertEqual(self.column("#panel [aria-current]", 1), [switch["ports"][2]["name"]])
        self.enter("#search", host["bmc"]["ip"])
        self.assertEqual(self.text("#panel h3"), host["name"])

    def test_matches_are_sorted_and_all_can_be_reached(self) -> None:
        fabric = self.fabric("mesh:dims=2,hosts=60")
        hosts = [node for node in fabric["nodes"] if node["kind"] == "adapter"]
        for number, node in enumerate(reversed(hosts), 1):
            node["description"] = f"gpu{number}"
        twins = [node for node in fabric["nodes"] if node["kind"] == "switch"]
        for node in twins:
            node["description"] = "Some Switch"
        self.open("report", self.write("f.json", fabric))
        self.enter("#search", "gpu", Keys.UP)
        self.assertEqual([text.split()[0] for text in self.texts("#search-matches li")],
                         [f"gpu{number}" for number in range(1, 121)])
        self.find("#search").send_keys(Keys.ENTER)
        self.assertEqual(self.text("#panel h3"), "gpu120")
        self.assertIn(twins[0]["guid"], self.column("#panel", 2)[0])
        self.enter("#search", "some sw", Keys.DOWN)
        self.assertEqual([text.splitlines()[0] for text in self.texts("#search-matches li")],
                         [f"Some Switch ({node['guid']})" for node in twins])

    def test_a_picked_link_stays_marked_when_the_colouring_changes(self) -> None:
        self.open("report", TREE)
        source, peer = self.rows("Hottest")[2][:2]
        self.find("#hottest tbody tr:nth-child(3)").click()
        for metric in ["Route load", "Destinations", "Link speed"]:
            self.choose("#metric", metric)
            [port] = self.column("#panel [aria-current]", 1)
            self.assertEqual(f"{self.text('#panel h3')} [{port}]", source)
            self.assertEqual(self.column("#panel [aria-current]", 2), [peer])
            self.assertTrue(self.is_marked_in(BLUE))

    def test_the_route_is_that_of_its_fields(self) -> None:
        self.open("report", TREE)
        self.enter("#from", "node00001")
        self.enter("#to", "node00002")
        self.find("#arrival")
        self.enter("#from", "node00009", Keys.TAB)
        self.find("#arrival")
        self.assertEqual(self.text("#panel h3"), "node00009 HCA-1 → node00002 HCA-1")
        self.assertEqual(self.browser.evaluate("from.value"), "node00009 HCA-1")
        self.enter("#to", "nobody", Keys.TAB)
        self.assertEqual(self.texts("#arrival"), [])
        self.assertFalse(self.is_marked_in(BLUE))
        self.assertEqual(self.browser.evaluate("to.ariaInvalid"), "true")

    def test_labels_do_not_overprint(self) -> None:
        for fabric, ends in [("fattree:radix=12", ["node00001", "node00002"]),
                             ("torus:dims=12x12", ["node00001", "node00060"])]:
            self.open("report", fabric, "--engine", "sssp", "--bisections", "0")
            self.enter("#from", ends[0])
            self.enter("#to", ends[1])
            self.find("#arrival")
            boxes = cast(list[tuple[str, float, float, float, float]], self.browser.evaluate(LABEL_BOXES))
            self.assertLessEqual({f"{end} HCA-1" for end in ends}, {box[0] for box in boxes})
            for a, b in itertools.combinations(boxes, 2):
                self.assertTrue(a[3] <= b[1] or b[3] <= a[1] or a[4] <= b[2] or b[4] <= a[2], (a, b))

    def test_crowded_tiers_are_bundled_and_counted(self) -> None:
        self.open("report", "fattree:radix=20,levels=3", "--engine", "sssp", "--bisections", "0")
        self.assertEqual(self.find(".captions").text.split(),
                         ["200", "leaves", "2,000", "hosts", "200", "spines", "100", "cores"])
        bundled = self.picture()
        self.find("#bundles").click()
        self.assertNotEqual(self.picture(), bundled)

    def test_a_route_that_does_not_arrive_says_where_it_ends(self) -> None:
        self.weft("route", "mesh:dims=2", "--out", "tables")
        self.open("report", "mesh:dims=2,fail_links=1", "--tables", "tables", "--expected", "mesh:dims=2")
        self.assertEqual(self.column("#marked", 4), ["missing"])
        self.enter("#from", "node00001")
        self.enter("#to", "node00002")
        self.assertRegex(self.find("#arrival").text, r"Does not arrive: sw-0 .* has no cable")

    def test_descriptions_stay_text(self) -> None:
        names = ["</script><script>window.ran=1</script>", "<!--<script>",
                 "=1+1 \"a\" 'b' <img src=x onerror=window.ran=1>"]
        fabric = self.fabric(RING)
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
