#pragma once

#include <vector>

#include "topologies/switch_graph.hpp"

namespace weft::graphs {

/// One channel of each cable whose loss would split a part of the fabric.
std::vector<ChannelId> bridge_channels(const SwitchGraph& graph);

/// Switches that reach the rest only through `anchor`.
struct HangingPart {
  SwitchId anchor{};
  std::vector<SwitchId> switches;  // in order
};

/// What hangs on the largest set of switches that no one loss would split. Nothing if no cables form a cycle.
std::vector<HangingPart> hanging_parts(const SwitchGraph& graph);

}  // namespace weft::graphs
