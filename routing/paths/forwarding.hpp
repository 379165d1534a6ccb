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

/// The static ports of all switches for one LID. It is one word, so that inner loops can carry it.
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

enum class FlowHash : std::uint64_t {};

/// `connection` tells apart the flows between one pair of ports.
FlowHash flow_hash(std::uint64_t seed, Lid source, Lid destination, std::uint32_t connection = 0);

/// The ports by which one switch may send to one LID: its group, then its static port if the group lacks
/// that.
class PortChoices {
 public:
  PortChoices(std::span<const PortNumber> group, PortNumber static_port, bool is_member)
      : group_(group), static_port_(static_port), is_member_(is_member) {}

  std::size_t size() const { return group_.size() + (is_member_ ? 0 : 1); }
  PortNumber operator[](std::size_t place) const {
    return place < group_.size() ? group_[place] : static_port_;
  }
  PortNumber by_hash(FlowHash hash, SwitchId at) const;

 private:
  std::span<const PortNumber> group_;
  PortNumber static_port_;
  bool is_member_;
};

/// The fabric's graph and the routing must outlive it.
class Forwarding {
 public:
  Forwarding(const SwitchGraph& graph, const Routing& routing);

  const SwitchGraph& graph() const { return *graph_; }
  const Routing& routing() const { return *routing_; }

  /// Turns any entry, valid or not, into its exit with one read and no branch.
  Exit exit(SwitchId at, PortNumber port) const { return exits_[slot(at, port)]; }
  PortChoices choices(SwitchId at, Lid lid) const {
    const PortNumber static_port = routing_->tables.port(at, lid);
    const GroupId group = routing_->groups.group(at, lid);
    if (group == no_group) return {{}, static_port, false};
    const std::uint32_t* const first = &first_member_[first_group_[at] + raw(group)];
    return {{members_.data() + first[0], members_.data() + first[1]},
            static_port,
            routing_->groups.ports(at, group)[raw(static_port)]};
  }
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
  IdVector<SwitchId, std::uint32_t> first_group_;  // in `first_member_`
  std::vector<std::uint32_t> first_member_{0};
  std::vector<PortNumber> members_;
};

/// The SL-to-VL table of an endpoint's own port. A switch's own packets cross no cable before they are
/// forwarded, so it has the default table, which drops none.
inline const LaneTable& own_table(const LaneMap& lanes, const Endpoint& endpoint) {
  if (endpoint.kind == NodeKind::Switch) return default_lane_table;
  return lanes.table(endpoint.port.node, management_port, endpoint.port.port);
}

}  // namespace weft::paths
