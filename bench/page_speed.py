"""Times a page in headless Chromium, without a GPU: its first drawing, and the frames of a drag.

    PYTHONPATH=tests/report /usr/bin/python3 bench/page_speed.py PAGE.html...
"""

import statistics
import sys
from pathlib import Path
from typing import cast

from browser import Browser

DRAG = """(async () => {
  const frame = () => new Promise(requestAnimationFrame);
  const times = [await frame()];
  for (let step = 0; step < 120; ++step) {
    map.dispatchEvent(new PointerEvent("pointermove", {clientX: 400 + 4 * step, clientY: 400 + step}));
    times.push(await frame());
  }
  if (!picture.style.transform) throw new Error("the drag did not move the map");
  return times.slice(1).map((time, i) => time - times[i]);
})()"""


def measure(browser: Browser, page: Path) -> str:
    browser.get(page.resolve().as_uri())
    browser.settle()
    browser.get_screenshot_as_png()  # waits for the rasteriser
    drawn = cast(float, browser.evaluate("performance.now()"))
    press = {"x": 400, "y": 400, "button": "left", "clickCount": 1}
    browser.execute_cdp_cmd("Input.dispatchMouseEvent", {"type": "mousePressed", **press})
    frames = cast(list[float], browser.evaluate(DRAG))
    browser.execute_cdp_cmd("Input.dispatchMouseEvent", {"type": "mouseReleased", **press})
    return (f"{page.name}: {page.stat().st_size / 1e6:.1f} MB, drawn after {drawn / 1000:.2f} s, "
            f"a drag's frames take {statistics.median(frames):.0f} ms (median), {max(frames):.0f} ms at most")


def main() -> None:
    with Browser() as browser:
        for name in sys.argv[1:]:
            print(measure(browser, Path(name)))


if __name__ == "__main__":
    main()
