"""What the tests of pages share. They find the command through the variable WEFT, and use one browser."""

import atexit
import functools
import json
import os
import subprocess
import tempfile
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.wait import WebDriverWait

from browser import Browser

SOURCE = Path(__file__).resolve().parents[2]
CAPTURES = os.environ.get("WEFT_CAPTURES", "")
TREE = "fattree:radix=4,levels=3"
RING = "torus:dims=5"
PLAN = ["plan", "--catalogue", str(SOURCE / "examples/planning/catalogue.csv"), "--hosts", "90",
        "--seeds", "1"]
BLUE, VERMILION, PURPLE, AMBER = (0, 114, 178), (213, 94, 0), (176, 48, 124), (230, 159, 0)

needs_captures = unittest.skipUnless(CAPTURES, "WEFT_CAPTURES is not set")


@functools.cache
def shared_browser() -> Browser:
    browser = Browser()
    atexit.register(browser.quit)
    return browser


class CommandCase(unittest.TestCase):
    """Runs the command in a folder of its own."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.page = self.folder / "page.html"

    def call(self, *words: str, status: int = 0) -> subprocess.CompletedProcess[str]:
        done = subprocess.run([os.environ["WEFT"], *words], capture_output=True, text=True, cwd=self.folder)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def weft(self, *words: str, status: int = 0) -> str:
        return self.call(*words, status=status).stdout

    def weft_json(self, *words: str, status: int = 0) -> Any:
        return json.loads(self.weft(*words, "--json", status=status))

    def fabric(self, spec: str) -> Any:
        return json.loads(self.weft("convert", spec, "--to", "json"))

    def write(self, name: str, content: object) -> str:
        """Text as it is, and anything else as JSON."""
        (self.folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
        return name

    def scenario(self, name: str, fabric: str, *stages: object) -> str:
        return self.write(name, {"format": "weft-scenario", "version": 1, "fabric": fabric, "stages": stages})

    def write_page(self, *words: str, status: int = 0) -> subprocess.CompletedProcess[str]:
        return self.call(*words, "-o" if words[0] == "report" else "--html", str(self.page), status=status)


class PageCase(CommandCase):
    """Also fails if a page logs an error or asks for anything but itself."""

    def setUp(self) -> None:
        super().setUp()
        self.browser = shared_browser()

    def tearDown(self) -> None:
        messages, requests = self.browser.messages("browser"), self.browser.requests()
        self.assertEqual(messages, [])
        self.assertEqual({url for url in requests if not url.startswith(("data:", "blob:"))},
                         {self.page.as_uri()})

    def open(self, *words: str, status: int = 0) -> subprocess.CompletedProcess[str]:
        done = self.write_page(*words, status=status)
        self.browser.get(self.page.as_uri())
        self.browser.settle()
        return done

    def until(self, condition: Callable[[], Any]) -> Any:
        return WebDriverWait(self.browser, 30, 0.05).until(lambda _: condition())

    def find(self, selector: str) -> WebElement:
        return cast(WebElement, self.until(lambda: self.browser.find_element(By.CSS_SELECTOR, selector)))

    def texts(self, selector: str) -> list[str]:
        found = f"[...document.querySelectorAll({json.dumps(selector)})].map(one => one.innerText)"
        return cast(list[str], self.browser.evaluate(found))

    def text(self, selector: str) -> str:
        return "\n".join(self.texts(selector))

    def column(self, within: str, number: int) -> list[str]:
        return self.texts(f"{within} td:nth-child({number})")

    def rows(self, title: str) -> list[list[str]]:
        """Of the tables in the first card whose title starts with that pattern."""
        return cast(list[list[str]], self.browser.evaluate(f"""
            [...[...document.querySelectorAll(".card > h2")]
              .find(heading => heading.textContent.match({json.dumps("^" + title)}))
              .parentNode.querySelectorAll("tbody tr")]
              .map(row => [...row.cells].map(cell => cell.textContent.trim()))"""))

    def enter(self, field: str, text: str, key: str = Keys.ENTER) -> None:
        self.find(field).send_keys(Keys.CONTROL, "a", Keys.NULL, text, key)

    def choose(self, menu: str, text: str) -> None:
        self.find(menu).find_element(By.XPATH, f"option[. = '{text}']").click()
        self.browser.settle()

    def is_marked_in(self, colour: tuple[int, int, int]) -> bool:
        """Reads a copy, since reading the map's own pixels again draws a warning from the browser."""
        return bool(self.browser.evaluate(f"""
            (pen => (pen.drawImage(map, 0, 0), pen.getImageData(0, 0, map.width, map.height).data))
              (new OffscreenCanvas(map.width, map.height).getContext("2d"))
              .some((_, i, all) => i % 4 == 0 && {list(colour)}.every((part, j) => all[i + j] == part))"""))

    def picture(self) -> object:
        return self.browser.evaluate("picture.toDataURL()")

    def plotted(self, what: str) -> list[Any]:
        all_drawn = "[...document.querySelectorAll('.chart canvas')].every(canvas => Chart.getChart(canvas))"
        self.until(lambda: self.browser.evaluate(all_drawn))
        return cast(list[Any], self.browser.evaluate(f"Object.values(Chart.instances).map(chart => {what})"))
