"""Each function gives what its command does."""

import shutil
import unittest
from pathlib import Path

import weft
from module_case import TORUS, ModuleTest, without_times
from weft_command import SOURCE, WEFT


class Figures(ModuleTest):
    def test_route_and_verify(self) -> None:
        for spec in TORUS, "fattree:radix=6,levels=3,fail_links=2,lmc=1":
            fabric = weft.load(spec)
            for engine in "weave", "dfsssp", "minhop", "ar_updn":
                with self.subTest(spec=spec, engine=engine):
                    verdict = weft.verify(fabric, weft.route(fabric, engine, lanes=6), seed=3, bisections=50)
                    line = f"route {spec} --engine {engine} --lanes 6 --seed 3 --bisections 50"
                    self.assert_as_command(verdict, line, "passed")

    def test_tables_are_written_and_read(self) -> None:
        weft.write_routing(weft.route(TORUS, "dfsssp"), Path("ours"), write_certificate="proof")
        self.shell(f"weft route {TORUS} --engine dfsssp --out theirs && diff -r ours theirs")
        verdict = weft.verify(TORUS, weft.read_routing(TORUS, "ours"), certificate="proof", own_sl=True)
        self.assert_as_command(verdict, f"check {TORUS} --tables ours --certificate proof --own-sl",
                               "broken_promise")
        self.assertTrue(verdict.ok)
        self.assertFalse(weft.verify(TORUS, weft.read_routing(TORUS, "ours"), sl0=True).ok)

    def test_repairs_in_memory_follow_those_of_folders(self) -> None:
        routing = weft.route(TORUS)
        weft.write_routing(routing, "step0")
        for step, failures in enumerate([",fail_links=1", ",fail_links=3", ""]):
            spec = TORUS + failures
            line = f"route {spec} --from step{step} --out step{step + 1} --accept-unsafe"
            from_folder = weft.verify(spec, weft.repair(spec, f"step{step}"))
            routing = weft.repair(spec, routing)
            self.assert_as_command(from_folder, line, "passed", "written")
            self.assert_as_command(weft.verify(spec, routing), line, "passed", "written", "files", "from",
                                   "assumes_one_lane")
            self.assertGreater(from_folder.changed_entries, 0)

    def test_tables_that_are_carried_over_lose_routes(self) -> None:
        routing, damaged = weft.route(TORUS), weft.fail(TORUS, links=2)
        with self.assertRaisesRegex(weft.InputError, "made for torus.*weft.repair"):
            weft.verify(damaged, routing)
        weft.write_routing(routing, "old")
        lost = self.weft_json("check", TORUS + ",fail_links=2", "--tables", "old")["unreachable"]
        self.assertGreater(lost, 0)
        self.assertEqual(weft.verify(damaged, routing.carry_to(damaged)).unreachable, lost)
        with self.assertRaisesRegex(weft.InputError, "another fabric"):
            weft.repair("fattree:radix=12", routing)

    def test_failures(self) -> None:
        switch = weft.load(TORUS).switches.name[3]
        damaged = weft.fail(TORUS, links="10%", switches=1, named=switch, seed=5, keep_connected=True)
        self.assertEqual(damaged.switch_count, 14)
        self.assertEqual(weft.convert(damaged, "json"),
                         self.shell(f"weft convert '{damaged.name}' --to json"))

    def test_studies(self) -> None:
        fabric = weft.load(TORUS)
        self.assert_as_command(weft.info(fabric), f"info {TORUS}")
        self.assert_as_command({"engines": weft.engines()}, "engines", "default")
        self.assert_as_command(weft.compare(fabric, "weave,dfsssp,opensm:updn", lanes=1),
                               f"compare {TORUS} --engines weave,dfsssp,opensm:updn --lanes 1")
        self.assert_as_command(weft.trace(fabric, "node00001", 30), f"trace {TORUS} node00001 30")
        self.assert_as_command(weft.traffic(fabric, jobs=["ring@8", "all-reduce"], forwarding="sprayed"),
                               f"traffic {TORUS} --job ring@8 --job all-reduce --forwarding sprayed")
        self.assert_as_command(weft.osu(fabric, benchmarks="osu_bw", message_size=64),
                               f"osu {TORUS} osu_bw -m 64")
        self.assert_as_command(weft.nccl(fabric, collectives=["all_reduce"], maxbytes="4M"),
                               f"nccl {TORUS} all_reduce -e 4M")
        self.assertEqual(weft.convert(fabric, "csv", engine="sssp"),
                         self.shell(f"weft convert {TORUS} --to csv --engine sssp"))

    def test_a_routing_stands_for_its_engine(self) -> None:
        routing = weft.route(TORUS, "sssp")
        packets = weft.traffic(TORUS, routing, packets=True, loads=[0.5, 1], duration=100)
        self.assert_as_command(packets,
                               f"traffic {TORUS} --engine sssp --packets --loads 0.5,1 --duration 100")
        self.assert_as_command(weft.trace(TORUS, 17, 40, routing), f"trace {TORUS} 17 40 --engine sssp")
        hashed = weft.traffic(TORUS, weft.route(TORUS, "ar_updn"), forwarding="hashed", samples=9)
        self.assert_as_command(hashed, f"traffic {TORUS} --engine ar_updn --forwarding hashed --samples 9")
        with self.assertRaisesRegex(weft.InputError, "a routing or 'lanes', not both"):
            weft.traffic(TORUS, routing, lanes=2)
        with self.assertRaisesRegex(weft.InputError, "no port groups"):
            weft.traffic(TORUS, routing, forwarding="adaptive")

    def test_flow_rates(self) -> None:
        ours = weft.traffic(TORUS, jobs=["ring@8", "bisection"], samples=3, flow_rates=True)
        for job in ours.jobs:
            rows = [dict(zip(job.flow_rates, row)) for row in zip(*job.flow_rates.values())]
            self.assertTrue(rows)
            job["flow_rates"] = [row | {"bottleneck": None} if row["bottleneck"] < 0 else row for row in rows]
        self.assert_as_command(ours, f"traffic {TORUS} --job ring@8 --job bisection --samples 3 --flow-rates")

    def test_sweep(self) -> None:
        line = f"sweep {TORUS} fattree:radix=8 --engines weave,updn --fail-links 1,10% --seeds 2 --repair"
        for _ in "first", "resumed":
            study = weft.sweep([weft.load(TORUS), "fattree:radix=8"], engines=["weave", "updn"],
                               fail_links=[1, "10%"], seeds=2, repair=True, out="ours")
            self.assert_as_command(study, line)
        self.assertEqual(str(study) + "\n", self.shell(f"weft {line} --out theirs"))
        self.shell("cmp ours/runs.csv theirs/runs.csv")
        self.assertEqual(len(study.to_pandas("runs")), len(study.runs))

    def test_plan(self) -> None:
        shutil.copytree(SOURCE / "examples/planning", "needs")
        result = weft.plan("needs/cluster.json", hosts=48, families="fattree")
        self.assert_as_command(result, "plan needs/cluster.json --hosts 48 --families fattree")
        self.assertTrue(result.ok)

    def test_an_output_cannot_replace_an_input(self) -> None:
        Path("order").mkdir()
        before = Path(shutil.copy(SOURCE / "examples/planning/catalogue.csv", "order/cables.csv")).read_text()
        with self.assertRaisesRegex(weft.InputError, "is an input"):
            weft.plan(catalogue="order/cables.csv", hosts=8, out="order")
        self.assertEqual(Path("order/cables.csv").read_text(), before)

    def test_diagnosis(self) -> None:
        spec = "fattree:radix=8,fail_links=1"
        found = weft.diagnose(spec)
        self.assert_as_command(found, f"diagnose {spec}")
        self.assertFalse(found.ok)
        self.assertEqual(weft.diagnose(spec, weft.route(spec)).findings, found.findings)

    def test_discovery_on_walks(self) -> None:
        self.shell("weft discover eth --emulate torus:dims=3,hosts=2 --record walks")
        found = weft.discover_walks("walks", explain=True)
        self.assertTrue(found.links)
        self.assert_as_command(found, "discover eth --walks walks --explain")

    def test_threads_change_nothing(self) -> None:
        first, second = (without_times(weft.compare(TORUS, threads=threads)) for threads in (1, 5))
        self.assertEqual(first, second)

    def test_errors_have_the_message_of_the_command(self) -> None:
        Path("cut.txt").write_bytes(b'Switch 4 "S-\xff\n[1] nonsense\n')
        for spec in "torus:dims=0", "absent.txt", "cut.txt":
            with self.assertRaises(weft.InputError) as bad:
                weft.load(spec)
            self.assertEqual(str(bad.exception), self.weft_json("info", spec)["error"])
        with self.assertRaises(weft.JobFailure) as failed:
            weft.route("torus:dims=5x5", "dfsssp", lanes=1)
        finished = self.run_program(WEFT, "route", "torus:dims=5x5", "--engine=dfsssp", "--lanes=1")
        self.assertEqual(f"weft: {failed.exception}\n", finished.stderr)


if __name__ == "__main__":
    unittest.main()
