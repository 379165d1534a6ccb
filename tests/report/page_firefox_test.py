"""Each kind of page loads and works in Firefox."""

import time

from firefox import firefox
from page_case import PLAN, RING, TREE, CommandCase

# Waits for the charts, prepares for paper, which draws every figure as SVG, and returns what it finds.
EXERCISE = """(async () => {
  const count = (selector) => document.querySelectorAll(selector).length;
  while (Object.keys(window.Chart.instances).length < count(".chart"))
    await new Promise((done) => setTimeout(done, 20));
  window.dispatchEvent(new Event("beforeprint"));
  return [document.getElementById("status").textContent, count(".chart, .map"), count(".paper > svg")];
})()"""
TRACE = """(async () => {
  for (const [id, host] of [["from", "node00001"], ["to", "node00003"]]) {
    const field = Object.assign(document.getElementById(id), { value: host });
    field.dispatchEvent(new Event("input"));
    field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
  }
  while (!document.getElementById("arrival")) await new Promise((done) => setTimeout(done, 20));
  return document.getElementById("arrival").textContent;
})()"""


class FirefoxTest(CommandCase):
    def test_every_kind_of_page(self) -> None:
        scenario = self.scenario("s.json", RING, {"stage": "route", "engines": ["weave"]})
        pages = [(["diagnose", TREE + ",fail_links=1"], 1, 2), (["run", scenario], 0, 2),
                 (["compare", RING, "--engines", "sssp,weave"], 0, 3),
                 (["discover", "eth", "--emulate", TREE], 0, 1), (["traffic", RING], 0, 0),
                 (["traffic", RING, "--packets", "--loads", "0.2,0.4"], 0, 2),
                 (["sweep", RING, "--fail-links", "1", "--seeds", "2"], 0, 2),
                 ([*PLAN, "--families", "fattree"], 0, 3), (["report", RING], 0, 2)]
        with firefox() as browser:
            for number, (command, status, figures) in enumerate(pages):
                with self.subTest(command):
                    self.page = self.folder / f"{number}.html"
                    self.write_page(*command, status=status)
                    browser.get(self.page)
                    self.assertEqual(browser.evaluate(EXERCISE), [f"exit status {status}", figures, figures])
            self.assertRegex(browser.evaluate(TRACE), r"^Arrives at LID \d+ over 4 cables")

            # Errors arrive late and in order, so one that is raised last shows that none came before it.
            browser.get(self.folder / self.write("last.html", "<script>throw new Error('last')</script>"))
            for _ in range(300):
                if "Error: last" in browser.errors():
                    break
                time.sleep(0.1)
            self.assertEqual(browser.errors(), ["Error: last"])
