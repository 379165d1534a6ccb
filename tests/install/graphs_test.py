"""Graphs as networkx and igraph write them, and Weft's GraphML as they read it."""

import json
import unittest
from collections import Counter
from collections.abc import Iterable
from typing import Any

import igraph  # type: ignore[import]
import networkx

from weft_command import WEFT, ScratchTest


def counted(edges: Iterable[tuple[object, object]]) -> Counter[frozenset[str]]:
    return Counter(frozenset(map(str, edge)) for edge in edges)


class GraphsTest(ScratchTest):
    def fabric(self, spec: str) -> Any:
        finished = self.run_program(WEFT, "convert", spec, "--to", "json", "-o", "fabric.json")
        self.assertEqual(finished.returncode, 0, finished.stderr)
        self.assertNotIn("warning", finished.stderr)
        return json.loads((self.folder / "fabric.json").read_text())

    def switch_cables(self, spec: str) -> Counter[frozenset[str]]:
        fabric = self.fabric(spec)
        names = {node["guid"]: node["description"] for node in fabric["nodes"] if node["kind"] == "switch"}
        ends = [(cable["a"]["node"], cable["b"]["node"]) for cable in fabric["cables"]]
        return counted((names[a], names[b]) for a, b in ends if a in names and b in names)

    def test_networkx_files_give_its_edges(self) -> None:
        doubled = networkx.MultiGraph(networkx.cycle_graph(5))
        doubled.add_edges_from([(0, 1), (1, 0), (3, 2)])
        regular = networkx.random_regular_graph(3, 12, seed=1)
        for graph in (networkx.petersen_graph(), networkx.grid_2d_graph(3, 4), doubled, regular):
            for form in (graph, graph.to_directed()):
                networkx.write_graphml(form, self.folder / "a")
                networkx.write_edgelist(form, self.folder / "b")
                networkx.write_edgelist(form, self.folder / "c", data=False, delimiter=",")
                for name in "abc":
                    self.assertEqual(self.switch_cables(name), counted(graph.edges()), f"{name} of {form}")

    def test_networkx_attributes_are_read(self) -> None:
        graph = networkx.Graph()
        graph.add_node("left", hosts=3)
        graph.add_edge("left", "right", count=2, rate="HDR")
        networkx.write_graphml(graph, self.folder / "pair.graphml")
        networkx.write_edgelist(graph, self.folder / "pair.edgelist")
        self.assertEqual([cable["rate"] for cable in self.fabric("pair.graphml")["cables"]], ["4xHDR"] * 5)
        self.assertEqual([cable["rate"] for cable in self.fabric("pair.edgelist")["cables"]], ["4xHDR"] * 4)

    def test_igraph_files_give_its_edges(self) -> None:
        graph = igraph.Graph.Famous("Heawood")
        graph.write_edgelist(str(self.folder / "numbers"))
        self.assertEqual(self.switch_cables("numbers"), counted(graph.get_edgelist()))
        graph.vs["name"] = [f"s{number}" for number in range(graph.vcount())]
        graph.vs[0]["hosts"] = 4
        graph.write_graphml(str(self.folder / "named"))
        graph.write_ncol(str(self.folder / "columns"), weights=None)
        edges = counted((f"s{a}", f"s{b}") for a, b in graph.get_edgelist())
        for name in ("named", "columns"):
            self.assertEqual(self.switch_cables(name), edges)
        self.assertEqual(self.weft_json("info", "named")["hosts"], 4)

    def test_the_export_is_the_same_fabric_after_both_have_rewritten_it(self) -> None:
        spec = "torus:dims=3x4,hosts=2,cables=2,lmc=1,rate=2xNDR,fail_links=3"
        self.shell(f"weft convert {spec} --to graphml --engine weave -o own")
        networkx.write_graphml(networkx.read_graphml(self.folder / "own"), self.folder / "networkx")
        igraph.Graph.Read_GraphML(str(self.folder / "own")).write_graphml(str(self.folder / "igraph"))
        original = self.fabric(spec)
        self.assertEqual(self.fabric("own"), original)
        for name in ("networkx", "igraph"):
            self.assertEqual(self.fabric(name)["nodes"], original["nodes"])
            self.shell(f"weft diff {spec} {name}")


if __name__ == "__main__":
    unittest.main()
