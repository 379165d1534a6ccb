// Orders of all switches in which each, unless it begins a new part of a split fabric, has an earlier
// neighbour.
#pragma once

#include <vector>

#include "routing/engines/common/adjacency.hpp"

namespace weft::weave {

using SwitchOrder = std::vector<SwitchId>;

SwitchOrder breadth_first_order(const Adjacency& adjacency, SwitchId first);

/// Always takes the switch with the most cables to earlier ones, and of those the one beside the latest, so
/// that a torus fills layer by layer.
SwitchOrder most_connected_order(const Adjacency& adjacency, SwitchId first);

}  // namespace weft::weave
