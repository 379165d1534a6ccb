"""Long calls, Ctrl-C, warnings, and what the module needs to run."""

import json
import signal
import sys
import threading
import time
import unittest
import warnings
from collections.abc import Callable
from pathlib import Path

import weft
from module_case import TORUS, ModuleTest, without_times
from weft_command import WEFT


def interrupted(work: Callable[[], object], seconds: float) -> bool:
    """A timer's signal stands for Ctrl-C."""
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        try:
            signal.setitimer(signal.ITIMER_REAL, seconds)
            work()
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    except KeyboardInterrupt:
        return True
    return False


class Calls(ModuleTest):
    def test_ctrl_c_stops_long_work(self) -> None:
        fabric = weft.load("torus:dims=8x8x8,hosts=8")
        routing = weft.route(fabric, "updn")
        for work in (lambda: weft.sweep(fabric, fail_links=1, seeds=100_000),
                     lambda: weft.verify(fabric, routing, bisections=1_000_000),
                     lambda: weft.traffic(fabric, routing, samples=1_000_000),
                     lambda: weft.traffic(fabric, routing, packets=True, duration=40_000),
                     lambda: weft.sweep(fabric, engines="opensm:nue", fail_links=1, seeds=100_000),
                     lambda: weft.sweep(TORUS, engines=lambda fabric, table: time.sleep(3600))):
            self.assertTrue(interrupted(work, 0.4))
            self.assertEqual(threading.active_count(), 1)

    def test_ctrl_c_at_any_moment_spoils_nothing(self) -> None:
        fabric = weft.load("torus:dims=5x4x3,hosts=2")

        def study(folder: str) -> weft.Result:
            return weft.sweep(fabric, engines="weave,dfsssp", fail_links=2, seeds=6, repair=True, threads=4,
                              forwarding="hashed", bisections=20, out=folder)

        stops = 0
        while interrupted(lambda: study("stopped"), 0.002 * 1.15 ** stops):
            stops += 1
        self.assertGreater(stops, 3)
        self.assertEqual(without_times(study("stopped")), without_times(study("whole")))

    def test_a_real_sigint(self) -> None:
        self.assertEqual(self.python(f"""if True:
            import os, signal, threading, weft
            signal.signal(signal.SIGINT, signal.default_int_handler)
            threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()  # It needs the lock.
            try:
                weft.traffic("{TORUS}", packets=True, duration=6_000_000)
            except KeyboardInterrupt:
                print(weft.load("{TORUS}").host_count)"""), "32\n")

    def test_warnings(self) -> None:
        with self.assertWarnsRegex(weft.InputWarning, "rounds down to none") as caught:
            weft.sweep(TORUS, fail_links="1%")
        self.assertEqual(Path(caught.filename).name, "calls_test.py")
        with warnings.catch_warnings(), self.assertRaises(weft.InputWarning):
            warnings.simplefilter("error")
            weft.sweep(TORUS, fail_links="1%")
        with self.assertLogs("weft", "INFO") as notes:
            weft.write_routing(weft.route(TORUS), "tables")
        self.assertIn("opensm -R file", notes.output[0])

    def test_figures_need_no_numpy(self) -> None:
        output = self.python(f"""if True:
            import weft
            routing = weft.route("{TORUS}")
            print(weft.verify("{TORUS}", routing).ebb)
            try:
                routing.tables
            except ImportError as error:
                print(error)""", "-S").splitlines()
        self.assertEqual(json.loads(output[0]), self.weft_json("route", TORUS)["ebb"])
        self.assertIn("install python3-numpy", output[1])

    def test_a_pool_of_processes(self) -> None:
        Path("pool.py").write_text(f"""if __name__ == "__main__":
            import multiprocessing, weft
            fabric = weft.load("{TORUS}")
            first = weft.traffic(fabric, samples=20)
            with multiprocessing.get_context("spawn").Pool(2) as pool:
                print(pool.starmap(weft.diagnose, [[fabric]] * 2)[1].ok, first.ok)""")
        self.assertEqual(self.run_program(sys.executable, "-B", "pool.py").stdout, "True True\n")

    def test_the_version(self) -> None:
        self.assertEqual(self.run_program(WEFT, "--version").stdout, f"weft {weft.__version__}\n")


if __name__ == "__main__":
    unittest.main()
