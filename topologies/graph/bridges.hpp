#pragma once

#include <vector>

#include "topologies/switch_graph.hpp"

namespace weft::graphs {

/// One channel of each cable whose loss would split a part of the fabric.
std::vector<ChannelId> bridge_channels(const SwitchGraph& graph);

}  // namespace weft::graphs
