#pragma once

#include <cstdint>

#include "topologies/switch_graph.hpp"

namespace weft::graphs {

/// The channels on a shortest path, summed over all ordered pairs of hosts that cables join.
std::uint64_t fewest_host_hops(const SwitchGraph& graph);

}  // namespace weft::graphs
