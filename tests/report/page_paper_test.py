"""Pages as PDF, and maps and plots as SVG and CSV files."""

import base64
import csv
import re
import subprocess
import xml.etree.ElementTree as ElementTree
from pathlib import Path

from page_case import PLAN, RING, TREE, PageCase

SVG = "{http://www.w3.org/2000/svg}"
A4 = {"paperWidth": 8.27, "paperHeight": 11.69}
A4_POINTS = 595


def title_of(path: Path) -> str:
    return ElementTree.parse(path).findtext(SVG + "title", "")


def strokes_of(path: Path) -> list[ElementTree.Element]:
    return [one for one in ElementTree.parse(path).iter(SVG + "path") if one.get("stroke")]


def numbers_in(text: str) -> list[str]:
    return re.findall(r"(?<![\w.,-])~?\d+(?:[.,]\d+)*(?![\w-])", text)


class PaperTest(PageCase):
    def printed(self, *options: str) -> str:
        pdf = self.folder / "page.pdf"
        pdf.write_bytes(base64.b64decode(self.browser.execute_cdp_cmd("Page.printToPDF", A4)["data"]))
        return subprocess.run(["pdftotext", *options, pdf, "-"], capture_output=True, text=True,
                              check=True).stdout

    def saved(self, within: str, kind: str) -> Path:
        folder = self.folder / f"saved-{len(list(self.folder.iterdir()))}"
        folder.mkdir()
        self.browser.execute_cdp_cmd("Browser.setDownloadBehavior",
                                     {"behavior": "allow", "downloadPath": str(folder)})
        self.find(f"{within} .save button:nth-child({['svg', 'csv'].index(kind) + 1})").click()
        return Path(self.until(lambda: [one for one in folder.glob(f"*.{kind}") if one.stat().st_size])[0])

    def saved_rows(self, within: str) -> list[dict[str, str]]:
        return list(csv.DictReader(self.saved(within, "csv").read_text().splitlines()))

    def test_a_printed_plan_has_every_design_and_figure(self) -> None:
        search = [*PLAN[:4], "200", "--seeds", "1", "--growth", "50"]
        self.open(*search)
        designs = self.weft_json(*search)["designs"]
        self.assertGreater(len(designs), len(self.rows("Pareto front") + self.rows("Other designs")))
        text, paper = self.weft(*search, "--all"), self.printed("-layout")
        on_paper = [line.split() for line in paper.splitlines()]
        for design in designs:
            with self.subTest(design["id"]):
                cells = next(re.split(r" {2,}", line.strip()) for line in text.splitlines()
                             if line.startswith(f"  {design['id']} "))
                self.assertIn(" ".join(cells[3:10]),
                              " ".join(next(line for line in on_paper if line[:1] == [design["id"]])))
        self.assertEqual(set(numbers_in(text)) - set(numbers_in(paper)), set())
        self.assertIn("Cost against bandwidth after failures", paper)

    def test_a_printed_map_keeps_its_shape_and_its_tables_all_rows(self) -> None:
        self.open("report", "mesh:dims=4x4")
        boxes = {word: (float(x), float(y)) for x, y, word in reversed(
            re.findall(r'xMin="(.*?)" yMin="(.*?)".*>(sw-\d-\d)<', self.printed("-bbox", "-l", "1")))}
        self.assertEqual(len(boxes), 16)
        across, down = (max(axis) - min(axis) for axis in zip(*boxes.values()))
        self.assertTrue(A4_POINTS / 2 < across < A4_POINTS and down > across / 2.5, (across, down))
        self.assertEqual(len(re.findall(r"\] +4xQDR +\d+", self.printed("-layout"))), 2 * 24)
        self.assertEqual(len(self.rows("Hottest")), 8)  # on the screen again

    def test_a_map_saves_with_its_title_and_data(self) -> None:
        fabric = self.fabric(RING)
        fabric["nodes"][0]["description"] = '=1+1, "<b>"'
        self.open("report", self.write("f.json", fabric), "--engine", "sssp")
        picture = self.saved(".explorer", "svg")
        self.assertEqual(title_of(picture), f"Route load: {RING}, routed by sssp, all host pairs")
        self.assertIn('=1+1, "<b>"', [one.text for one in ElementTree.parse(picture).iter(SVG + "text")])
        loop = [one for one in strokes_of(picture) if one.get("stroke") == "#d55e00"]
        self.assertEqual(len(loop), 5 + 1)  # with its key
        rows = self.saved_rows(".explorer")
        self.assertEqual(sorted(row["Route load"] for row in rows), ["3"] * 10 + ["4"] * 10)
        self.assertIn("\'=1+1, \"<b>\"", [row["from_device"] for row in rows])
        bins = self.saved_rows(".histograms")
        self.assertEqual([row["cable directions"] for row in bins], ["0", "0", "0", "10"])

    def test_a_plot_saves_with_its_title_and_data(self) -> None:
        study = ["traffic", TREE, "--packets", "--pattern", "shift", "--loads", "0.25,0.5"]
        self.open(*study)
        picture = self.saved(".plot", "svg")
        self.assertRegex(title_of(picture), f"^Latency against load: {TREE}, routed by weave, .*shift")
        curves = [one for one in strokes_of(picture) if re.fullmatch(r"M[\d. L]+", one.get("d", ""))]
        self.assertIn("#0072b2", [one.get("stroke") for one in curves])
        means = [row for row in self.saved_rows(".plot") if row["series"] == "mean"]
        self.assertEqual([float(row["Latency (us)"]) for row in means],
                         [load["mean_latency_us"] for load in self.weft_json(*study)["loads"]])

    def test_a_marked_cable_is_saved_once_in_each_direction(self) -> None:
        self.open("report", TREE, "--expected", TREE + ",fail=leaf0001/3")
        rows = self.saved_rows(".explorer")
        self.assertEqual(len({(row["from_guid"], row["from_port"]) for row in rows}), len(rows))
        self.assertEqual([row["mark"] for row in rows if row["mark"]], ["wrong", "wrong"])

    def test_error_bars_stop_at_zero(self) -> None:
        self.open("sweep", "mesh:dims=2x3", "--engines", "sssp", "--fail-links", "1", "--seeds", "2")
        point = self.plotted("chart.data.datasets[0].data[1]")[1]
        self.assertGreater(point["margin"], point["y"])
        picture = self.saved(".plot:nth-child(2)", "svg")
        lines = [(one.get("stroke"), re.findall(r"[\d.]+", one.get("d", ""))) for one in strokes_of(picture)]
        level = [(colour, float(ends[1])) for colour, ends in lines if len(ends) == 4 and ends[1] == ends[3]]
        bar, axis = (max(down for colour, down in level if (colour == "#0072b2") == is_bar)
                     for is_bar in (True, False))
        self.assertAlmostEqual(bar, axis, delta=1)

    def test_empty_plots_are_left_out(self) -> None:
        self.open("sweep", "torus:dims=5x5", "--engines", "dfsssp", "--lanes", "1",
                  "--fail-links", "1", "--seeds", "1")
        self.assertEqual(self.texts(".plot"), [])
        self.assertRegex(self.text("#verdict"), r"routed\s+✕ 0 of 2 runs")

    def test_report_writes_a_map_to_an_svg_file(self) -> None:
        self.page = self.folder / "map.svg"
        self.open("report", TREE + ",fail=leaf0001/3", "--expected", TREE)
        self.assertRegex(title_of(self.page), f"^{TREE}.*all host pairs, routed by weave$")
        self.assertEqual(self.browser.evaluate("document.documentElement.tagName"), "svg")
        cables = strokes_of(self.page)
        self.assertEqual([len(cables), sum(1 for one in cables if one.get("stroke-dasharray"))], [32, 1])
