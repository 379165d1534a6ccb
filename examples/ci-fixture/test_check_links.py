"""Tests of check-links.sh, against one emulated fabric that they share."""

import json
import os
import subprocess
import unittest

FABRIC = "fattree:radix=4,rate=HDR"


class CheckLinks(unittest.TestCase):
    environment: dict[str, str]

    @classmethod
    def setUpClass(cls) -> None:
        serve = ["weft", "serve", FABRIC, "--no-snmp", "--json"]
        server = cls.enterClassContext(subprocess.Popen(serve, stdout=subprocess.PIPE, text=True))
        cls.addClassCleanup(server.terminate)
        assert server.stdout
        report = ""
        for line in server.stdout:  # Weft prints one JSON object when programs can connect.
            report += line
            if line == "}\n":
                break
        cls.environment = os.environ | json.loads(report)["environment"]
        cls.environment["PATH"] += ":/usr/sbin"

    def run_on_fabric(self, *words: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(words, env=self.environment, capture_output=True, text=True)

    def inject(self, fault: str) -> None:
        self.run_on_fabric("weft", "fault", fault).check_returncode()

    def tearDown(self) -> None:
        self.inject("repair")

    def test_a_narrow_link_is_named(self) -> None:
        self.inject("degrade:port=leaf0002/3,width=1x")
        result = self.run_on_fabric("sh", "check-links.sh")
        self.assertEqual(result.returncode, 1)
        self.assertIn("leaf0002", result.stdout)

    def test_a_whole_fabric_passes(self) -> None:
        self.assertEqual(self.run_on_fabric("sh", "check-links.sh").stdout, "16 links are healthy\n")
