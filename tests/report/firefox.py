"""Headless Firefox, driven through its Marionette protocol, as Debian has no geckodriver."""

import json
import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from browser import program

# Marionette itself turns off most background work once it has started. These hold from the start.
PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.trr.mode": 5,
    "app.update.disabledForTesting": True,
    "app.normandy.enabled": False,
    "browser.newtabpage.enabled": False,
    "browser.region.update.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.update.enabled": False,
    "browser.startup.page": 0,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.enabled": False,
}
PATIENCE_SECONDS = 180

PAGE_ERRORS = """return Services.console.getMessageArray()
  .filter(one => one instanceof Ci.nsIScriptError && one.flags == one.errorFlag)
  .filter(one => one.sourceName.startsWith("file:")).map(one => one.errorMessage)"""


class Firefox:
    def __init__(self, connection: socket.socket) -> None:
        self.stream = connection.makefile("rwb")
        self.receive()
        self.call("WebDriver:NewSession")

    def receive(self) -> Any:
        length = b""
        while (digit := self.stream.read(1)).isdigit():
            length += digit
        return json.loads(self.stream.read(int(length)))

    def call(self, command: str, **parameters: object) -> Any:
        message = json.dumps([0, 1, command, parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        if error:
            raise RuntimeError(f"{command}: {error['message']}")
        return result

    def get(self, page: Path) -> None:
        self.call("WebDriver:Navigate", url=page.as_uri())

    def evaluate(self, expression: str) -> Any:
        """The value of a JavaScript expression, awaited if it is a promise."""
        return self.call("WebDriver:ExecuteScript", script=f"return ({expression})")["value"]

    def errors(self) -> list[str]:
        """Those that local files have raised so far."""
        self.call("Marionette:SetContext", value="chrome")
        found: list[str] = self.call("WebDriver:ExecuteScript", script=PAGE_ERRORS)["value"]
        self.call("Marionette:SetContext", value="content")
        return found


@contextmanager
def firefox() -> Iterator[Firefox]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        settings = [f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items()]
        Path(home, "user.js").write_text("".join(settings))
        command = [program("firefox-esr"), "--headless", "--no-remote", "--marionette", "--profile", home]
        environment = os.environ | {"HOME": home, "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1",
                                    "MOZ_CRASHREPORTER_DISABLE": "1", "MOZ_REMOTE_ALLOW_SYSTEM_ACCESS": "1"}
        with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL,
                              stderr=subprocess.DEVNULL) as process:
            try:
                port, deadline = Path(home, "MarionetteActivePort"), time.monotonic() + PATIENCE_SECONDS
                while not (port.exists() and port.read_text()):
                    if process.poll() is not None or time.monotonic() > deadline:
                        raise RuntimeError("Firefox did not start")
                    time.sleep(0.1)
                with socket.create_connection(("127.0.0.1", int(port.read_text())), PATIENCE_SECONDS) as link:
                    yield Firefox(link)
            finally:
                process.terminate()
