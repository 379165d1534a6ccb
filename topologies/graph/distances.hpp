#pragma once

#include <vector>

#include "topologies/graph/breadth_first.hpp"

namespace weft::graphs {

/// In switch-to-switch hops, over the pairs of different switches that are connected.
struct SwitchDistances {
  unsigned diameter = 0;
  double mean = 0;
};

SwitchDistances switch_distances(const SwitchGraph& graph);

/// The channels on a shortest path, summed over all ordered pairs of hosts that cables join.
std::uint64_t fewest_host_hops(const SwitchGraph& graph);

/// The connected parts, the largest first.
std::vector<std::vector<SwitchId>> connected_parts(const SwitchGraph& graph);

}  // namespace weft::graphs
