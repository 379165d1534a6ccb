"""Engines in Python: as functions in the module, and as files in the command."""

import functools
import json
import shutil
import threading
import traceback
import unittest
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import weft
from module_case import EXAMPLES, TORUS, ModuleTest, modulo
from weft_command import SOURCE, WEFT


def copy_of(name: str, fabric: weft.Fabric, table: weft.Array) -> None:
    table[:] = weft.route(fabric, name).tables


class InTheModule(ModuleTest):
    def test_each_way_of_answering(self) -> None:
        expected = weft.route(TORUS, "sssp").tables
        engines: list[Callable[..., object]] = [
            functools.partial(copy_of, "sssp"), lambda fabric, table: expected.astype(int),
            lambda fabric, table: weft.route(fabric, "dfsssp")]
        for engine in engines:
            np.testing.assert_array_equal(weft.route(TORUS, engine).tables, expected)

    def test_the_lane_assignment_is_that_of_dfsssp(self) -> None:
        def mine(fabric: weft.Fabric, table: weft.Array, options: weft.Record) -> weft.Routing:
            self.assertEqual(options.lanes, 5)
            return weft.assign_lanes(fabric, weft.route(fabric, "sssp").tables)

        verdict = weft.verify(TORUS, weft.route(TORUS, mine, lanes=5, spread_lanes=True))
        self.assertEqual((verdict.engine, verdict.lanes), ("mine", 5))
        self.assert_as_command(verdict, f"route {TORUS} --engine dfsssp --lanes 5 --spread-lanes",
                               "engine", "passed", "promises_deadlock_freedom")

    def test_a_sweep_runs_it_on_the_callers_thread(self) -> None:
        threads = set()

        def sssp(fabric: weft.Fabric, table: weft.Array) -> None:
            threads.add(threading.get_ident())
            copy_of("sssp", fabric, table)

        study = weft.sweep(TORUS, engines=["sssp", sssp], fail_links=[1, 2], seeds=4, threads=4)
        runs = study.to_pandas("runs")
        self.assertEqual(runs[runs.engine == "sssp#2"].ebb.tolist(), runs[runs.engine == "sssp"].ebb.tolist())
        self.assertEqual((len(runs), threads), (24, {threading.get_ident()}))

    def test_calls_on_several_threads_keep_their_own_engines(self) -> None:
        def tables(name: str) -> weft.Array:
            return weft.route(TORUS, functools.partial(copy_of, name)).tables

        names = ["sssp", "minhop", "updn", "dor"] * 5
        with ThreadPoolExecutor(6) as pool:
            for name, table in zip(names, pool.map(tables, names)):
                np.testing.assert_array_equal(table, weft.route(TORUS, name).tables)

    def test_giving_up_is_a_result(self) -> None:
        result = weft.compare("torus:dims=5x5", ["weave", modulo], lanes=1)
        self.assertIn("route: out of lanes", json.dumps(result))
        with self.assertRaisesRegex(weft.JobFailure, "out of lanes"):
            weft.route("torus:dims=5x5", modulo, lanes=1)

    def test_an_exception_keeps_its_traceback_and_spoils_no_run(self) -> None:
        calls = []

        def faulty(fabric: weft.Fabric, table: weft.Array) -> None:
            calls.append(1)
            table[0, 0] = 1 // (len(calls) - 6) * 0
            copy_of("sssp", fabric, table)

        def study(folder: str) -> weft.Result:
            return weft.sweep("torus:dims=6x6", engines=weft.Engine(faulty, version="1"), fail_links=3,
                              seeds=12, threads=4, out=folder)

        try:
            study("resumed")
            self.fail("no exception")
        except ZeroDivisionError:
            self.assertIn("in faulty", traceback.format_exc())
        self.assertEqual(study("resumed"), study("whole"))

    def test_a_sweep_is_not_resumed_with_another_engine(self) -> None:
        with self.assertRaisesRegex(weft.InputError, "version="):
            weft.sweep(TORUS, engines=modulo, out="study")
        weft.sweep(TORUS, engines=weft.Engine(modulo, version="1"), out="study")
        with self.assertRaisesRegex(weft.InputError, "route 1"):
            weft.sweep(TORUS, engines=weft.Engine(modulo, version="2"), out="study")

    def test_wrong_answers(self) -> None:
        with self.assertRaisesRegex(weft.InputError, "the engine <lambda>: table has the shape"):
            weft.route(TORUS, lambda fabric, table: table.T)
        with self.assertRaisesRegex(weft.InputError, "made for torus:dims=3"):
            weft.route(TORUS, lambda fabric, table: weft.route("torus:dims=3"))
        with self.assertRaisesRegex(TypeError, "not int"):
            weft.compare(TORUS, [7])  # type: ignore[list-item]

    def test_a_broken_promise_is_not_written(self) -> None:
        engine = weft.Engine(functools.partial(copy_of, "sssp"), promises_deadlock_freedom=True)
        with self.assertRaisesRegex(weft.JobFailure, "copy_of promised"):
            weft.write_routing(weft.route("torus:dims=5", engine), "tables")
        self.assertFalse(Path("tables").exists())

    def test_engines_are_given_back(self) -> None:
        fabric = weft.load("torus:dims=3")
        for _ in range(300):
            self.assertEqual(weft.route(fabric, lambda fabric, table: None).name, "<lambda>")
        with self.assertRaisesRegex(weft.InputError, "unknown engine"):
            weft.route(fabric, "<lambda>")

    def test_the_example(self) -> None:
        source = (EXAMPLES / "failures.py").read_text()
        self.assertLess(len(source.splitlines()), 40)
        self.python(source + "assert (runs.ebb > 0).all() and runs.percent.max() == 5, runs\n"
                    "assert runs.groupby('engine').percent.nunique().tolist() == [6, 6, 6]\n"
                    "assert len(axes.lines) == 3")
        self.assertEqual(Path("failures.png").read_bytes()[:4], b"\x89PNG")


class InFiles(ModuleTest):
    def setUp(self) -> None:
        super().setUp()
        shutil.copy(EXAMPLES / "modulo.py", "mine.py")

    def test_the_command_and_the_module_agree(self) -> None:
        verdict = weft.verify(TORUS, weft.route(TORUS, Path("mine.py")))
        self.assertEqual((verdict.engine, verdict.deadlock_free, verdict.stretch), ("mine", True, 1))
        self.assert_as_command(verdict, f"route {TORUS} --engine mine.py", "passed")
        self.assert_as_command(weft.sweep(TORUS, engines="mine.py,weave", fail_links=2, out="study"),
                               f"sweep {TORUS} --engines mine.py,weave --fail-links 2 --threads 4")
        self.shell(f"weft sweep {TORUS} --engines mine.py,weave --fail-links 2 --out study")

    def test_a_scenario_finds_it_beside_itself(self) -> None:
        Path("scenario.json").write_text(json.dumps({
            "format": "weft-scenario", "version": 1, "fabric": TORUS, "stages": [
                {"stage": "route", "engines": ["mine.py"],
                 "expect": {"stretch": 1, "deadlock_free": True}}]}))
        self.assertRegex(self.shell("mkdir other; cd other; weft run ../scenario.json"), "ok +route mine")

    def test_requirements_can_name_it(self) -> None:
        catalogue = SOURCE / "examples/planning/catalogue.json"
        Path("needs.json").write_text(json.dumps({
            "format": "weft-requirements", "version": 1, "catalogue": str(catalogue), "hosts": 48,
            "engine": "mine.py", "families": ["fattree"]}))
        self.assert_as_command(weft.plan("needs.json"), "plan needs.json")

    def test_an_edit_is_noticed(self) -> None:
        weft.route(TORUS, "mine.py")
        Path("mine.py").write_text("def route(fabric, table): table[:] = 0")
        self.assertEqual(weft.route(TORUS, "mine.py").tables.max(), 0)

    def test_two_files_keep_their_own_helpers(self) -> None:
        for folder, body in (("whole", "table[:] = weft.route(fabric, 'sssp').tables"), ("empty", "pass")):
            Path(folder).mkdir()
            Path(folder, "helper.py").write_text(f"import weft\ndef fill(fabric, table):\n    {body}\n")
            Path(folder, f"{folder}.py").write_text(
                "def route(fabric, table):\n    from helper import fill\n    fill(fabric, table)\n")
        files = ["whole/whole.py", "empty/empty.py"]
        reached = [weft.verify(TORUS, weft.route(TORUS, file)).unreachable == 0 for file in files]
        self.assertEqual(reached, [True, False])
        self.assert_as_command(weft.compare(TORUS, files), f"compare {TORUS} --engines {','.join(files)}")

        sweep = ["sweep", TORUS, "--engines", files[0], "--out", "study"]
        self.assertNotIn("error", self.weft_json(*sweep))
        self.assertNotIn("error", self.weft_json(*sweep))
        shutil.copy("empty/helper.py", "whole")
        self.assertIn("error", self.weft_json(*sweep))

    def test_the_lane_budget_holds(self) -> None:
        def greedy(fabric: weft.Fabric, table: weft.Array) -> weft.Routing:
            return weft.assign_lanes(fabric, weft.route(fabric, "sssp").tables, lanes=8)
        with self.assertRaisesRegex(weft.JobFailure, "budget is 1"):
            weft.route("torus:dims=5", greedy, lanes=1)

    def test_prints_and_neighbours(self) -> None:
        Path("other.py").write_bytes(b"\xef\xbb\xbfimport mine\r\nprint('hello')\r\nroute = mine.route\r\n")
        finished = self.run_program(WEFT, "route", TORUS, "--engine", "other.py", "--json")
        self.assertEqual((json.loads(finished.stdout)["engine"], finished.stderr), ("other", "hello\n"))

    def test_faults(self) -> None:
        head = "import weft\ndef route(fabric, table):\n    "
        for source, status, message in [
                (head + "1 / 0", 2, "bad.py:3: ZeroDivisionError: division by zero"),
                (head + "raise SystemExit", 2, "bad.py:3: SystemExit"),
                (head + "return table[1:]", 2, "bad.py: the engine bad: table has the shape (47, 16)"),
                (head + "table[:] = 77", 2, "out of port 77"),
                (head + "raise weft.JobFailure('no trees')", 1, "bad: no trees"),
                (head + "(", 2, "bad.py:3: SyntaxError"),
                ("from weft import route", 2, "weft: bad.py: not a Weft engine")]:
            with self.subTest(source):
                Path("bad.py").write_text(source)
                finished = self.run_program(WEFT, "route", TORUS, "--engine", "bad.py")
                self.assertEqual((finished.returncode, finished.stdout), (status, ""))
                self.assertIn(message, finished.stderr)
        self.assertIn("no.py: cannot read", self.weft_json("route", TORUS, "--engine", "no.py")["error"])

    def test_the_command_does_not_link_python(self) -> None:
        self.assertNotIn("python", self.shell(f"ldd '{WEFT}'"))


if __name__ == "__main__":
    unittest.main()
