"""The exports for Slurm: which leaf a node goes to, and topology.yaml as a YAML parser reads it."""

import re
import unittest

import yaml  # type: ignore[import]

from weft_command import WEFT, ScratchTest

COMPUTE = {"rack1": "n1 n2 n3", "rack2": "n4 n5 n6", "rack3": "n7 n8 n9"}
RACKS = {"rack1": "n[1-3]", "rack2": "n[4-6]", "rack3": "n[7-9]"}
EVERY_NODE = " ".join(COMPUTE.values())


class Slurm(ScratchTest):
    def write_fabric(self, leaves: dict[str, str], apart: str = "", slow: str = "", domain: str = "") -> None:
        """Every leaf but `apart` is on one spine. A node has an adapter for each time that it is named."""
        switches, adapters = 'Switch 36 "spine"\n', list[str]()
        for number, (leaf, nodes) in enumerate(leaves.items(), 1):
            switches += f'Switch 36 "{leaf}"\n' + ("" if leaf == apart else f'[36] "spine"[{number}]\n')
            for port, node in enumerate(nodes.split(), 1):
                adapters.append(f"{node}{domain} mlx5_{len(adapters)}")
                switches += f'[{port}] "{adapters[-1]}"[1] {"4xFDR" if leaf == slow else "4xHDR"}\n'
        (self.folder / "site.net").write_text(switches + "".join(f'Hca 1 "{name}"\n' for name in adapters))

    def leaves(self) -> tuple[dict[str, str], str]:
        """With the warning's list of switches."""
        finished = self.run_program(WEFT, "convert", "site.net", "--to", "slurm")
        named = re.findall(r"under another leaf.*: (\S+)", finished.stderr)
        self.assertEqual(named, re.findall(r"# .*under another leaf.*: (\S+)", finished.stdout))
        return dict(re.findall(r"SwitchName=(\S+) Nodes=(\S+)", finished.stdout)), "".join(named)

    def test_a_storage_leaf_takes_no_node_from_the_compute_leaves(self) -> None:
        for nodes in (EVERY_NODE, "n1 n4", "n3 n4 n5 n7 n8 n9"):
            for leaves in ({"disks": nodes} | COMPUTE, COMPUTE | {"store": nodes}):
                self.write_fabric(leaves)
                self.assertEqual(self.leaves(), (RACKS, "disks" if "disks" in leaves else "store"))

    def test_a_storage_leaf_keeps_its_own_servers(self) -> None:
        self.write_fabric({"disks": EVERY_NODE + " oss1 oss2"} | COMPUTE)
        self.assertEqual(self.leaves(), (RACKS | {"disks": "oss[1-2]"}, "disks"))

    def test_bandwidth_counts_and_not_cables(self) -> None:
        self.write_fabric({"disks": f"{EVERY_NODE} {EVERY_NODE}"} | COMPUTE, slow="disks")
        self.assertEqual(self.leaves(), (RACKS, "disks"))

    def test_a_storage_fabric_of_its_own_takes_no_node(self) -> None:
        self.write_fabric({"disks": EVERY_NODE} | COMPUTE, apart="disks")
        text = (self.folder / "site.net").read_text()
        for order in (text, text.replace('Switch 36 "spine"\n', "") + 'Switch 36 "spine"\n'):
            (self.folder / "site.net").write_text(order)
            self.assertEqual(self.leaves(), (RACKS, "disks"))

    def test_rails_give_no_warning(self) -> None:
        self.write_fabric(COMPUTE | {"rail" + leaf: nodes for leaf, nodes in COMPUTE.items()})
        self.assertEqual(self.leaves(), (RACKS, ""))

    def test_host_lists_take_the_names_of_the_export(self) -> None:
        def latency(hosts: str) -> str:
            return self.shell(f"weft osu site.net osu_latency --host-list '{hosts}'")

        self.write_fabric({"n1": "n1 n2", "rack": "n3"}, domain=".example.org")  # a switch has a node's name
        self.assertEqual(self.leaves()[0], {"n1": "n[1-2]", "rack": "n3"})
        across = latency("n[1,3].example.org")
        self.assertEqual(latency("n[1,3]"), across)
        self.assertNotEqual(latency("n[1-2]"), across)
        refusal = self.shell("! weft osu site.net osu_latency --host-list n1.example.com,n3 2>&1")
        self.assertIn("no cabled host called 'n1.example.com'", refusal)
        self.write_fabric({"n1": "n1 n2", "rack": "n3"})
        self.assertEqual(latency("n[1,3].example.org"), across)

    def test_yaml_holds_the_same_tree_as_the_conf_file(self) -> None:
        self.write_fabric({"no": "007 null", "1e3": "true"})
        for fabric in ("site.net", "fattree:radix=4,levels=3", "dragonfly:routers=2", "rail:radix=8,rails=2"):
            conf = self.shell(f"weft convert {fabric} --to slurm")
            switches = [{"switch": name, "nodes" if key == "Nodes" else "children": names}
                        for name, key, names in re.findall(r"SwitchName=(\S+) (\w+)=(\S+)", conf)]
            expected = {"topology": "infiniband", "cluster_default": True, "tree": {"switches": switches}}
            topologies = yaml.safe_load(self.shell(f"weft convert {fabric} --to slurm-yaml"))
            self.assertEqual(topologies, [expected])
            self.assertEqual(next(iter(topologies[0])), "topology")  # Slurm needs this key first


if __name__ == "__main__":
    unittest.main()
