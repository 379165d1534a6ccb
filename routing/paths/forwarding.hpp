// How a packet finds its next port and VL. Whatever follows packets asks here, and reads no table itself.
// The engines do not use this folder, so that one mistake cannot both make and approve a routing.
#pragma once

#include <algorithm>
#include <vector>

#include "routing/routing.hpp"

namespace weft::paths {

/// Where a port leads; `no_switch` and `no_channel` unless it is cabled to a switch.
struct Exit {
  SwitchId to = no_switch;
  ChannelId channel = no_channel;
};

/// The LFT entries of all switches for one LID. It is one word, so that inner loops can carry it. Groups of
/// ports belong beside `port_at`, which stays one read.
class Entries {
 public:
  Entries() = default;
  Entries(const Routing& routing, Lid lid) : ports_(routing.tables.toward(lid).data()) {}

  PortNumber port_at(SwitchId at) const { return ports_[raw(at)]; }

 private:
  const PortNumber* ports_ = nullptr;
};

/// One LID of an endpoint, as a packet's destination.
struct Target {
  Target() = default;
  Target(const Routing& routing, const Endpoint& owner, Lid lid)
      : entries(routing, lid), last_switch(owner.attached), last_port(owner.switch_port) {}

  bool is_reached_by(SwitchId at, PortNumber port) const { return at == last_switch && port == last_port; }

  Entries entries;
  SwitchId last_switch = no_switch;
  PortNumber last_port{};
};

/// The fabric's graph and the routing must outlive it.
class Forwarding {
 public:
  Forwarding(const SwitchGraph& graph, const Routing& routing) : graph_(&graph), routing_(&routing) {
    for (const Channel& channel : graph.channels()) unused_ = std::max(unused_, raw(channel.port) + 1U);
    exits_.resize(graph.switch_count() * (unused_ + 1));
    for (const ChannelId id : graph.channels().ids()) {
      const Channel& channel = graph.channels()[id];
      exits_[slot(channel.from, channel.port)] = {channel.to, id};
    }
  }

  const SwitchGraph& graph() const { return *graph_; }
  const Routing& routing() const { return *routing_; }

  /// Turns any entry, valid or not, into its exit with one read and no branch.
  Exit exit(SwitchId at, PortNumber port) const { return exits_[slot(at, port)]; }
  VirtualLane lane(SwitchId at, PortNumber in, PortNumber out, ServiceLevel level) const {
    return routing_->lanes.lane(graph_->node_of(at), in, out, level);
  }

 private:
  std::size_t slot(SwitchId at, PortNumber port) const {
    return raw(at) * (unused_ + 1) + std::min<unsigned>(raw(port), unused_);
  }

  const SwitchGraph* graph_;
  const Routing* routing_;
  unsigned unused_ = 0;  // no channel leaves this port or a higher one
  std::vector<Exit> exits_;
};

/// The SL-to-VL table of an endpoint's own port. A switch's own packets cross no cable before they are
/// forwarded, so it has the default table, which drops none.
inline const LaneTable& own_table(const LaneMap& lanes, const Endpoint& endpoint) {
  if (endpoint.kind == NodeKind::Switch) return default_lane_table;
  return lanes.table(endpoint.port.node, management_port, endpoint.port.port);
}

}  // namespace weft::paths
