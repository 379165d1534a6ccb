// The view of a fabric that routing works on: switches, directed channels between them, and endpoints.
// Switches are numbered by GUID and the rest by switch and port, so the order of a file changes nothing.
#pragma once

#include <cstdint>
#include <vector>

#include "topologies/draft.hpp"

namespace weft {

/// One direction of a cable with a switch at both ends, which may be the same switch.
struct Channel {
  SwitchId from{};
  SwitchId to{};
  ChannelId reverse{};
  PortNumber port{};  // on `from`
  LinkRate rate;
};

/// A port that owns LIDs: port 0 of a switch, or a cabled port of another node.
struct Endpoint {
  PortRef port;
  NodeKind kind{};
  PortAddress address;
  SwitchId attached = no_switch;  // `no_switch` when cabled straight to another adapter
  PortNumber switch_port{};       // the port of `attached` that leads here

  bool is_host() const { return kind == NodeKind::Adapter; }
  IdRange<Lid> lids() const {
    return {raw(address.lid), std::size_t{raw(address.lid)} + address.lid_count()};
  }
};

class SwitchGraph {
 public:
  /// `draft` must have passed Fabric's checks.
  explicit SwitchGraph(const FabricDraft& draft);

  std::size_t switch_count() const { return nodes_.size(); }
  IdRange<SwitchId> switches() const { return nodes_.ids(); }
  NodeId node_of(SwitchId id) const { return nodes_[id]; }
  /// `no_switch` for other kinds of node.
  SwitchId switch_of(NodeId node) const { return switch_by_node_[node]; }

  const IdVector<ChannelId, Channel>& channels() const { return channels_; }
  IdRange<ChannelId> channels_from(SwitchId id) const { return slice<ChannelId>(first_channel_, id); }
  /// `no_channel` unless the port exists and is cabled to a switch.
  ChannelId channel_at(SwitchId id, PortNumber port) const {
    const std::size_t slot = first_port_[raw(id)] + raw(port);
    return slot < first_port_[raw(id) + 1] ? channel_by_port_[slot] : no_channel;
  }

  const IdVector<EndpointId, Endpoint>& endpoints() const { return endpoints_; }
  /// The switch's own port 0, then what hangs on it.
  IdRange<EndpointId> endpoints_at(SwitchId id) const { return slice<EndpointId>(first_endpoint_, id); }
  unsigned hosts_at(SwitchId id) const { return hosts_at_[id]; }
  std::size_t host_count() const { return host_count_; }

 private:
  template <class Id>
  static IdRange<Id> slice(const std::vector<std::uint32_t>& first, SwitchId id) {
    return {first[raw(id)], first[raw(id) + 1]};
  }
  void number_switches(const FabricDraft& draft);
  void add_channels(const FabricDraft& draft);
  void add_endpoints(const FabricDraft& draft);

  IdVector<SwitchId, NodeId> nodes_;
  IdVector<NodeId, SwitchId> switch_by_node_;
  IdVector<ChannelId, Channel> channels_;
  IdVector<EndpointId, Endpoint> endpoints_;
  IdVector<SwitchId, unsigned> hosts_at_;
  std::vector<ChannelId> channel_by_port_;
  std::vector<std::uint32_t> first_channel_;
  std::vector<std::uint32_t> first_endpoint_;
  std::vector<std::uint32_t> first_port_;
  std::size_t host_count_ = 0;
};

}  // namespace weft
