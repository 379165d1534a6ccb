"""Fabrics, routings and results as arrays and graphs."""

import copy
import gc
import html
import pickle
import unittest
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import weft
from module_case import TORUS, ModuleTest


class Arrays(ModuleTest):
    def test_tables_follow_the_trace(self) -> None:
        fabric = weft.load(TORUS + ",lmc=1")
        routing, rows = weft.route(fabric, "dfsssp"), fabric.destinations
        for source, target in np.random.default_rng(1).choice(np.flatnonzero(rows.is_host), (20, 2)):
            if rows.node[source] == rows.node[target]:
                continue
            trace = weft.trace(fabric, rows.lid[source], rows.lid[target], routing)
            self.assertEqual(routing.tables[target, rows.switch[source]], trace.hops[1].out_port)
            self.assertEqual(routing.levels[target, routing.source_groups[source]], trace.level)

    def test_paths_add_up_to_the_loads(self) -> None:
        for spec in TORUS, "fattree:radix=6,levels=3,fail_links=3", "rail:rails=2,nodes=6":
            fabric = weft.load(spec)
            routing = weft.route(fabric)
            paths, verdict = routing.paths(), weft.verify(fabric, routing)
            used = paths.channels[paths.delivered]
            self.assertEqual(np.bincount(used[used >= 0], minlength=fabric.channel_count).tolist(),
                             verdict.loads.tolist())
            self.assertEqual(verdict.loads.max(initial=0), verdict.max_load)
            self.assertEqual(len(pd.DataFrame(paths)), fabric.host_count * (fabric.host_count - 1))
            self.assertTrue(((paths.lanes >= 0).sum(axis=1) == paths.hops).all())

    def test_chosen_paths(self) -> None:
        routing = weft.route(TORUS)
        self.assertEqual(routing.paths(np.array([1]), range(3)).destination.tolist(), [0, 2])
        self.assertEqual(routing.paths([]).channels.shape, (0, 0))
        rows = routing.fabric.destinations
        self.assertEqual(routing.paths(rows.switch == 1, [0]).source.tolist(), [3, 4, 5])
        with self.assertRaisesRegex(weft.InputError, "mask of shape"):
            routing.paths([True, False])
        for row in -1, 48:
            with self.assertRaisesRegex(weft.InputError, "from 0 to 47"):
                routing.paths([row])

    def test_arrays_are_shared_read_only_and_outlive_their_owners(self) -> None:
        def arrays() -> list[weft.Array]:
            fabric = weft.load(TORUS)
            routing = weft.route(fabric, "dfsssp")
            self.assertFalse(routing.tables.flags.owndata)
            return [routing.tables[1:], routing.levels, fabric.channels.port, fabric.distances,
                    weft.verify(fabric, routing).loads, routing.paths().channels]

        kept = arrays()
        copies = [array.copy() for array in kept]
        gc.collect()
        for engine in "minhop", "lash", "updn":  # They would take any freed memory.
            weft.verify(TORUS, weft.route(TORUS, engine))
        for array, expected in zip(kept, copies):
            np.testing.assert_array_equal(array, expected)
            with self.assertRaises(ValueError):
                array.flags.writeable = True

    def test_any_layout_of_whole_numbers_is_a_table(self) -> None:
        fabric = weft.load(TORUS)
        routing = weft.route(fabric, "dfsssp")
        table = routing.tables
        for same in np.asfortranarray(table), table.astype(">i8"), table.tolist(), pd.DataFrame(table):
            np.testing.assert_array_equal(weft.Routing(fabric, same).tables, table)
        self.assertFalse(weft.verify(fabric, weft.Routing(fabric, table)).deadlock_free)
        self.assertTrue(weft.verify(fabric, weft.Routing(fabric, table, routing.levels)).deadlock_free)

    def test_wrong_tables_are_refused(self) -> None:
        fabric = weft.load(TORUS)
        table = weft.blank_table(fabric)
        cases: list[tuple[Any, str]] = [
            (table.T, r"shape \(16, 48\), but this fabric needs \(48, 16\)"), (table[:-1], "shape"),
            (table.ravel(), "shape"), (table * 1.0, "whole numbers, not float64"), (table > 0, "not bool"),
            (table.astype(object), "not object"), ("ports", "not str"), (None, "not NoneType"),
            (np.full(table.shape, -1), r"table\[0, 0\] is -1"), (np.full(table.shape, 257), "is 257"),
            (pd.DataFrame(table).mask(table == 255).to_numpy(), "not float64"),
            (getattr(np.ma, "masked_equal")(table, 255), "masked"),
            (np.full(table.shape, 99), r"table\[0, 0\] sends LID \d+ out of port 99, but .* has 6 ports")]
        for wrong, message in cases:
            for function in weft.Routing, weft.assign_lanes:
                with self.subTest(message), self.assertRaisesRegex(weft.InputError, message):
                    function(fabric, wrong)
        with self.assertRaisesRegex(weft.InputError, r"levels\[0, 0\] is 15"):
            weft.Routing(fabric, table, np.full(table.shape, 15))

    def test_random_tables_get_a_verdict(self) -> None:
        random = np.random.default_rng(2)
        for spec in "torus:dims=3x3,hosts=1,lmc=1", "fattree:radix=4,levels=3,fail_links=5":
            fabric = weft.load(spec)
            good = weft.route(fabric, "sssp").tables
            for share in 0.01, 0.03, 0.1, 0.3, 1:
                noise = random.integers(0, fabric.switches.ports + 1, good.shape)
                table = np.where(random.random(good.shape) < share, noise, good)
                routing = weft.Routing(fabric, table, random.integers(0, 15, good.shape))
                verdict = weft.verify(fabric, routing, bisections=5)
                self.assertEqual(verdict.unreachable > 0, not routing.paths().delivered.all())
                flows = weft.traffic(fabric, routing, pattern="all-to-all", all_lids=True)
                self.assertEqual(flows.ok, verdict.unreachable == 0)
                weft.diagnose(fabric, routing)
                weft.verify(fabric, weft.repair(fabric, routing), bisections=0)
                try:
                    self.assertTrue(weft.verify(fabric, weft.assign_lanes(fabric, table)).deadlock_free)
                except weft.InputError as error:
                    self.assertIn("round in a circle", str(error))

    def test_lanes_make_any_trees_free_of_deadlock(self) -> None:
        fabric = weft.load("torus:dims=4x3,hosts=2")
        graph, channels, random = fabric.to_networkx(), fabric.channels, np.random.default_rng(3)
        port = dict(zip(zip(channels.source, channels.target), channels.port))
        for _ in range(3):
            table = weft.blank_table(fabric)
            for row, home in enumerate(fabric.destinations.switch):
                nx.set_edge_attributes(graph, {edge: random.random() ** 4 for edge in graph.edges}, "weight")
                for switch, path in nx.single_source_dijkstra_path(graph, home).items():
                    if switch != home:
                        table[row, switch] = port[switch, path[-2]]
            self.assertFalse(weft.verify(fabric, weft.Routing(fabric, table)).deadlock_free)
            verdict = weft.verify(fabric, weft.assign_lanes(fabric, table, lanes=15))
            self.assertEqual((verdict.deadlock_free, verdict.unreachable), (True, 0))
        with self.assertRaisesRegex(weft.JobFailure, "more than 1 "):
            weft.assign_lanes(fabric, table, lanes=1)

    def test_distances_are_those_of_networkx(self) -> None:
        fabric = weft.load("torus:dims=4x3,fail_links=16")
        hops = nx.floyd_warshall_numpy(fabric.to_networkx())
        self.assertTrue(np.isinf(hops).any())
        np.testing.assert_array_equal(fabric.distances, np.where(np.isinf(hops), -1, hops))

    def test_copies_and_pickles(self) -> None:
        fabric = weft.load(TORUS)
        routing = weft.route(fabric)
        verdict = weft.verify(pickle.loads(pickle.dumps(fabric)), routing)
        for again in pickle.loads(pickle.dumps(verdict)), copy.deepcopy(verdict):
            self.assertEqual((again, str(again), again.ok), (verdict, str(verdict), True))
            self.assertEqual(again.loads.max(), verdict.max_load)

    def test_tables_go_into_pandas(self) -> None:
        fabric = weft.load(TORUS)
        tables = fabric.nodes, fabric.cables, fabric.switches, fabric.channels, fabric.destinations
        self.assertEqual([len(pd.DataFrame(table)) for table in tables], [48, 64, 16, 64, 48])
        verdict = weft.verify(fabric, weft.route(fabric))
        self.assertEqual(verdict.to_pandas().ebb.tolist(), [verdict.ebb])
        with self.assertRaisesRegex(AttributeError, "no 'ebbb'; choose from .*ebb"):
            verdict.ebbb

    def test_a_notebook_gets_the_page(self) -> None:
        fabric = weft.load(TORUS)
        frame = fabric._repr_html_() or ""
        self.assertEqual(html.unescape(frame.split('srcdoc="')[1].split('"')[0]), weft.page(fabric))
        routed = weft.page(fabric, weft.route(fabric, "dfsssp"), output="page.html")
        self.assertIn('"dfsssp"', routed)
        self.assertEqual((self.folder / "page.html").read_text(), routed)


class Graphs(ModuleTest):
    def test_a_graph_comes_back(self) -> None:
        for graph in nx.petersen_graph(), nx.grid_2d_graph(3, 4), nx.MultiGraph([(0, 1), (0, 1), (1, 2)]):
            fabric = weft.from_networkx(graph, hosts=3)
            self.assertEqual(fabric.host_count, 3 * len(graph))
            self.assertEqual(fabric.switches.name.tolist(), [*map(str, graph)])
            self.assertTrue(nx.is_isomorphic(fabric.to_networkx(), nx.MultiGraph(graph)))
            self.assertEqual(weft.from_networkx(fabric.to_networkx()).host_count, fabric.host_count)
            self.assertTrue(weft.verify(fabric, weft.route(fabric)).ok)

    def test_the_command_reads_the_same_graph(self) -> None:
        graph = nx.cycle_graph(5)
        graph.nodes[0]["hosts"] = np.int64(4)
        graph.edges[1, 2].update(rate="4xHDR", count=2)
        nx.write_graphml(graph, "ring.graphml")
        fabric = weft.from_networkx(graph, hosts=2)
        self.assertEqual((fabric.host_count, fabric.channels.gbps.tolist().count(200)), (12, 4))
        self.assert_as_command(weft.verify(fabric, weft.route(fabric)), "route ring.graphml:hosts=2",
                               "passed", "fabric")

    def test_a_fabric_comes_back(self) -> None:
        fabric = weft.load("rail:rails=2,nodes=6")
        again = weft.from_networkx(fabric.to_networkx(adapters=True))
        for table in "switches", "channels", "destinations":
            ours, theirs = (pd.DataFrame(getattr(one, table)) for one in (fabric, again))
            pd.testing.assert_frame_equal(ours, theirs)

    def test_opposite_edges_are_one_cable(self) -> None:
        self.assertEqual(weft.from_networkx(nx.cycle_graph(4).to_directed()).channel_count, 8)

    def test_ports_need_a_direction(self) -> None:
        edges = [("b", "a", {"source_port": 7, "target_port": 3})]
        with self.assertRaisesRegex(weft.InputError, "use a DiGraph"):
            weft.from_networkx(nx.Graph(edges))
        fabric = weft.from_networkx(nx.DiGraph(edges))
        names = fabric.switches.name[fabric.channels.source]
        self.assertEqual(dict(zip(names, fabric.channels.port)), {"b": 7, "a": 3})

    def test_a_number_that_is_a_lid_and_a_name_is_refused(self) -> None:
        fabric = weft.from_networkx(nx.petersen_graph())
        with self.assertRaisesRegex(weft.InputError, "both a LID and the name"):
            weft.trace(fabric, "3", "5")
        self.assertTrue(weft.trace(fabric, "3/0", "0x5").ok)

    def test_bad_graphs_are_refused(self) -> None:
        slow = nx.Graph([("a", "b", {"rate": "slow"})])
        for graph, message in [(slow, "a - b.*slow"), (nx.Graph([(1, 1)]), "itself"),
                               (nx.Graph(), "no vertex"), (nx.star_graph(300), "254")]:
            with self.subTest(message), self.assertRaisesRegex(weft.InputError, message):
                weft.from_networkx(graph)
        with self.assertRaisesRegex(TypeError, "networkx graph, found list"):
            weft.from_networkx([(0, 1)])


if __name__ == "__main__":
    unittest.main()
