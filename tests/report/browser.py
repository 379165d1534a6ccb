"""Headless Chromium for Weft's pages."""

import json
import os
import shutil

from selenium.webdriver.chrome.options import Options
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.chrome.webdriver import WebDriver

ARGUMENTS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--hide-scrollbars",
    "--disable-breakpad", "--disable-domain-reliability", "--metrics-recording-only", "--no-pings",
    "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE localhost",
]


def program(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise FileNotFoundError(f"{name} is not on PATH")
    return path


class Browser(WebDriver):
    def __init__(self, width: int = 1440, height: int = 900) -> None:
        options = Options()
        options.binary_location = program("chromium")
        for argument in ARGUMENTS + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(argument)  # type: ignore[no-untyped-call]
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        super().__init__(service=Service(program("chromedriver")), options=options)
        self.resize(width, height)

    def resize(self, width: int, height: int) -> None:
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                             {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})

    def evaluate(self, expression: str) -> object:
        """The value of a JavaScript expression, awaited if it is a promise."""
        return self.execute("w3cExecuteScript", {"script": f"return ({expression})", "args": []})["value"]

    def settle(self) -> None:
        """Waits until what has changed is on the screen."""
        self.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def messages(self, log: str) -> list[str]:
        return [entry["message"] for entry in self.execute("getLog", {"type": log})["value"]]

    def requests(self) -> list[str]:
        """Every address asked for since the last call."""
        events = [json.loads(message)["message"] for message in self.messages("performance")]
        return [event["params"]["request"]["url"] for event in events
                if event["method"] == "Network.requestWillBeSent"]
