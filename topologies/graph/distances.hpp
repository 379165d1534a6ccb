#pragma once

#include <vector>

#include "topologies/switch_graph.hpp"

namespace weft::graphs {

/// In switch-to-switch hops, over the pairs of different switches that are connected.
struct SwitchDistances {
  unsigned diameter = 0;
  double mean = 0;
};

SwitchDistances switch_distances(const SwitchGraph& graph);

/// The connected parts, the largest first.
std::vector<std::vector<SwitchId>> connected_parts(const SwitchGraph& graph);

/// One channel of each cable whose loss would split a part.
std::vector<ChannelId> bridge_channels(const SwitchGraph& graph);

constexpr unsigned no_tier = ~0U;

}  // namespace weft::graphs
