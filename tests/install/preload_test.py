"""The preload library as a program on libibumad meets it."""

import subprocess
import sys
from pathlib import Path

from umad import PreloadTest, run_tests
from weft_command import WEFT

CLIENT = Path(__file__).resolve().with_name("umad_client.py")


class Preload(PreloadTest):
    def client(self, *words: str, fabric: str = "mesh:dims=2", options: tuple[str, ...] = ()) -> list[str]:
        command = [sys.executable, "-B", str(CLIENT), *words]
        finished = self.run_program(WEFT, "exec", fabric, *options, "--", *command)
        self.assertEqual(finished.returncode, 0, finished.stderr)
        return finished.stdout.split()

    def test_it_has_every_call_of_the_installed_library(self) -> None:
        folder = self.shell("pkgconf --variable=libdir libibumad").strip()
        self.assert_stands_in_for(Path(folder) / "libibumad.so.3")

    def test_a_scan_does_not_wait_for_each_packet(self) -> None:
        name, waits = self.client("waits")
        self.assertEqual(name, "sw-0")
        self.assertLess(int(waits), 20)

    def test_polling_and_other_threads_see_every_response(self) -> None:
        self.assertEqual(self.client("polling"), ["False", "True", "256", "True", "256", "False", "256"])

    def test_a_get_sees_the_set_before_it(self) -> None:
        self.assertEqual(self.client("ordering"), ["5", "5", "5"])

    def test_a_killed_emulator_answers_nothing(self) -> None:
        with subprocess.Popen([WEFT, "serve", "mesh:dims=2", "--socket", "s"], cwd=self.folder,
                              stdout=subprocess.PIPE) as server:
            try:
                assert server.stdout and server.stdout.readline()
                noticed = self.client("killed_emulator", str(server.pid), fabric="s")
                self.assertEqual(noticed, ["True", "True"])
            finally:
                server.kill()

    def test_live_queries_go_on_the_sl_that_the_port_has_for_its_manager(self) -> None:
        trial = self.run_program(WEFT, "exec", "mesh:dims=2", "--", WEFT, "discover", "ib", "--live")
        if "WEFT_LIVE" in trial.stderr:
            self.skipTest("live discovery is not built")
        self.assertEqual(self.client("administrator", options=("--no-sm", "--keep-lids")), ["3", "6"])

    def test_tools_show_fdr10_on_nodes_without_a_device_id(self) -> None:
        for fabric, links in (("mesh:dims=2,rate=FDR10", 6), ("mesh:dims=2,rate=QDR", 0),
                              ("mesh:dims=2,rate=EDR --fault degrade:count=1,speed=FDR10", 2)):
            for tool in ("ibnetdiscover", "iblinkinfo"):
                shown = self.shell(f"weft exec {fabric} -- {tool}")
                self.assertEqual(shown.count("FDR10"), links, (fabric, tool))
        self.shell("weft discover ib --emulate mesh:dims=2,rate=FDR10")


if __name__ == "__main__":
    run_tests()
