#pragma once

#include <span>

#include "routing/tables.hpp"

namespace weft {

/// A switch's way toward one destination. The destination's own switch, and any without a route, has no
/// channel.
struct Step {
  ChannelId channel = no_channel;
  SwitchId next = no_switch;
};

using Tree = IdVector<SwitchId, Step>;

inline void read_tree(const SwitchGraph& graph, std::span<const PortNumber> row, Tree& tree) {
  tree.resize(row.size());
  for (const SwitchId at : tree.ids()) {
    const ChannelId channel = graph.channel_at(at, row[raw(at)]);
    tree[at] = {channel, channel == no_channel ? no_switch : graph.channels()[channel].to};
  }
}

}  // namespace weft
