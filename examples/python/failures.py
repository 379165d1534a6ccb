"""Compares three engines on a random graph as its cables fail, and saves failures.png."""

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import weft


def random_shortest(fabric: weft.Fabric, table: weft.Array) -> weft.Routing:
    """Each switch picks at random among its ports that lead closer."""
    channels, hops, random = fabric.channels, fabric.distances, np.random.default_rng(1)
    for row, home in enumerate(fabric.destinations.switch):
        closer = np.flatnonzero(hops[home, channels.target] < hops[home, channels.source])
        random.shuffle(closer)
        table[row, channels.source[closer]] = channels.port[closer]
    return weft.assign_lanes(fabric, table)


fabric = weft.from_networkx(nx.random_regular_graph(5, 40, seed=1), hosts=3)
study = weft.sweep(fabric, engines=["weave", "opensm:nue", random_shortest], seeds=3, keep_connected=True,
                   fail_links=["1%", "2%", "3%", "4%", "5%"])
print(study)

runs = study.to_pandas("runs")
runs["percent"] = 100 * runs.failed_share
axes = runs.pivot_table("ebb", index="percent", columns="engine").plot(marker="o")
axes.set(xlabel="failed cables (%)", ylabel="effective bisection bandwidth")
plt.savefig("failures.png")
