"""Times a page in headless Chromium, without a GPU: its first drawing, and the frames of a drag.

    PYTHONPATH=tests/report /usr/bin/python3 bench/page_speed.py PAGE.html...

A page is loaded three times. The first load of the first page also pays for starting the browser.
The CPU time is that of all the browser's processes, and so says more than the wall time on a busy computer.
"""

import os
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


def cpu_seconds(process: Path) -> float:
    """Of a folder of /proc, with all the processes below it."""
    try:
        ticks = sum(map(int, (process / "stat").read_text().rpartition(")")[2].split()[11:15]))
        children = [child for tasks in process.glob("task/*/children") for child in tasks.read_text().split()]
    except OSError:  # it has just ended
        return 0
    return ticks / os.sysconf("SC_CLK_TCK") + sum(cpu_seconds(Path("/proc", child)) for child in children)


def load(browser: Browser, page: Path) -> str:
    """The time until the page is on the screen."""
    browser.get("about:blank")
    before = cpu_seconds(Path("/proc/self"))
    browser.get(page.resolve().as_uri())
    browser.settle()
    browser.execute_cdp_cmd("Page.captureScreenshot", {"format": "jpeg"})  # waits for the rasteriser
    seconds = cast(float, browser.evaluate("performance.now()")) / 1000
    return f"{seconds:.2f} s ({cpu_seconds(Path('/proc/self')) - before:.2f} s of CPU)"


def measure(browser: Browser, page: Path) -> str:
    drawn = ", ".join(load(browser, page) for _ in range(3))
    press = {"x": 400, "y": 400, "button": "left", "clickCount": 1}
    browser.execute_cdp_cmd("Input.dispatchMouseEvent", {"type": "mousePressed", **press})
    frames = cast(list[float], browser.evaluate(DRAG))
    browser.execute_cdp_cmd("Input.dispatchMouseEvent", {"type": "mouseReleased", **press})
    return (f"{page.name}: {page.stat().st_size / 1e6:.1f} MB, drawn after {drawn}, "
            f"a drag's frames take {statistics.median(frames):.0f} ms (median), {max(frames):.0f} ms at most")


def main() -> None:
    with Browser() as browser:
        for name in sys.argv[1:]:
            print(measure(browser, Path(name)))


if __name__ == "__main__":
    main()
