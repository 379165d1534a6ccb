"""An engine in Python: weft route torus:dims=4x4 --engine modulo.py"""

import numpy as np
import weft


def route(fabric: weft.Fabric, table: weft.Array) -> weft.Routing:
    """Shortest paths, with the destination's LID choosing among equally short ones."""
    channels, destinations = fabric.channels, fabric.destinations
    for home, hops in enumerate(fabric.distances):
        closer = np.flatnonzero(hops[channels.target] < hops[channels.source])
        switches, first, count = np.unique(channels.source[closer], return_index=True, return_counts=True)
        for row in np.flatnonzero(destinations.switch == home):
            table[row, switches] = channels.port[closer[first + destinations.lid[row] % count]]
    return weft.assign_lanes(fabric, table)
