// Orders of all switches in which each, unless it begins a new part of a split fabric, has an earlier
// neighbour.
#pragma once

#include <vector>

#include "routing/engines/common/adjacency.hpp"
#include "routing/engines/common/destinations.hpp"

namespace weft {

using SwitchOrder = std::vector<SwitchId>;

SwitchOrder breadth_first_order(const Adjacency& adjacency, SwitchId first);

/// Breadth-first from a switch with hosts, which keeps a pod or group together whatever its GUIDs.
/// Destinations taken in this order balance better and need fewer lanes than in a scattered one.
SwitchOrder locality_order(const Adjacency& adjacency);

/// Puts each class of host destinations in `locality_order`.
Destinations in_locality_order(Destinations destinations, const Adjacency& adjacency);

/// Always takes the switch with the most cables to earlier ones, and of those the one beside the latest, so
/// that a torus fills layer by layer.
SwitchOrder most_connected_order(const Adjacency& adjacency, SwitchId first);

}  // namespace weft
