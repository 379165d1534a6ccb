"""A reader who has a small window and no mouse."""

import json
from typing import Any

from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.keys import Keys

from page_case import BLUE, CAPTURES, TREE, PageCase, needs_captures

FOCUS_IS_IN_SIGHT = """(({top, bottom, left, right}) =>
  top < innerHeight && bottom > 0 && left >= 0 && right <= innerWidth
)(document.activeElement.getBoundingClientRect())"""


class KeyboardTest(PageCase):
    def setUp(self) -> None:
        super().setUp()
        self.browser.resize(1024, 700)
        self.addCleanup(self.browser.resize, 1440, 900)

    def press(self, *keys: str) -> None:
        actions: Any = ActionChains
        actions(self.browser).send_keys(*keys).perform()

    def has_focus(self, selector: str) -> bool:
        return bool(self.browser.evaluate(f"document.activeElement.matches({json.dumps(selector)})"))

    def tab_to(self, selector: str, backwards: bool = False) -> None:
        actions: Any = ActionChains
        for _ in range(60):
            if self.has_focus(selector):
                self.assertTrue(self.browser.evaluate(FOCUS_IS_IN_SIGHT), selector)
                return
            chain = actions(self.browser).key_down(Keys.SHIFT) if backwards else actions(self.browser)
            chain.send_keys(Keys.TAB).key_up(Keys.SHIFT).perform()
        self.fail(f"Tab does not reach {selector}")

    def explore(self, fabric: str, source: str, destination: str) -> None:
        """Finds the busiest cable, opens a host's switch and traces a route."""
        flags = ["--bisections", "0", "--engine", "sssp", "--json"]
        [routing] = json.loads(self.open("report", fabric, *flags).stdout)["routings"]
        self.assertEqual(self.browser.evaluate("document.documentElement.scrollWidth"), 1024)

        self.tab_to("#hottest tbody tr")
        self.press(Keys.ENTER)
        self.assertTrue(self.has_focus("#panel [aria-current]") and self.browser.evaluate(FOCUS_IS_IN_SIGHT))
        self.assertEqual(self.column("#panel [aria-current]", 4), [f"{routing['max_load']:,}"])
        self.assertTrue(self.is_marked_in(BLUE))
        self.press(Keys.ESCAPE)
        self.assertFalse(self.find("#panel").is_displayed())
        self.assertTrue(self.has_focus("#hottest tbody tr"))

        hops = self.weft_json("trace", fabric, source, destination, "--engine", "sssp")["hops"]
        self.tab_to("#search", backwards=True)
        self.press(source, Keys.ENTER)
        self.assertEqual(self.text("#panel h3"), hops[0]["description"])
        self.tab_to("#panel tbody tr")
        self.press(Keys.ENTER)
        self.assertEqual(self.text("#panel h3"), hops[1]["description"])
        self.press(Keys.ESCAPE)

        self.tab_to("#from")
        self.press(source, Keys.TAB, destination, Keys.ENTER)
        self.assertIn("Arrives", self.find("#arrival").text)
        self.assertEqual([cell[cell.rindex("["):] for cell in self.column("#panel", 2)],
                         [f"[{hop['out_port']}]" for hop in hops])
        self.press(Keys.ESCAPE)
        self.assertFalse(self.find("#panel").is_displayed())

    def test_a_small_tree(self) -> None:
        self.explore(TREE + ",fail_links=1", "node00003 HCA-1", "node00014 HCA-1")

    @needs_captures
    def test_selene(self) -> None:
        self.explore(f"{CAPTURES}/ib/selene-compute.txt", "luna-0030 mlx5_0", "luna-0478 mlx5_8")
        self.assertLess(self.page.stat().st_size, 10_000_000)

    def test_plus_and_minus_zoom_but_not_in_a_field(self) -> None:
        self.open("report", TREE)
        whole = self.picture()
        self.tab_to("#search")
        self.press("+")
        self.assertEqual(self.browser.evaluate("[picture.style.transform, search.value]"), ["", "+"])
        self.tab_to("#map")
        for key in "+-":
            self.press(key)
            self.until(lambda: self.picture() != whole)
            self.press("0")
            self.assertEqual(self.picture(), whole)
