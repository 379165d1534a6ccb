#pragma once

#include <algorithm>
#include <vector>

#include "topologies/fabric.hpp"

namespace weft::verifier {

/// Where a port leads; `no_switch` and `no_channel` unless it is cabled to a switch.
struct Exit {
  SwitchId to = no_switch;
  ChannelId channel = no_channel;
};

/// Turns any table entry, sound or not, into its exit with one read and no branch.
class Exits {
 public:
  explicit Exits(const SwitchGraph& graph) {
    for (const Channel& channel : graph.channels()) unused_ = std::max(unused_, raw(channel.port) + 1U);
    exits_.resize(graph.switch_count() * (unused_ + 1));
    for (const ChannelId id : graph.channels().ids()) {
      const Channel& channel = graph.channels()[id];
      exits_[slot(channel.from, channel.port)] = {channel.to, id};
    }
  }

  Exit operator()(SwitchId at, PortNumber port) const { return exits_[slot(at, port)]; }

 private:
  std::size_t slot(SwitchId at, PortNumber port) const {
    return raw(at) * (unused_ + 1) + std::min<unsigned>(raw(port), unused_);
  }

  unsigned unused_ = 0;  // no channel leaves this port or a higher one
  std::vector<Exit> exits_;
};

}  // namespace weft::verifier
