// The network as spanning tree and learning see it. An MLAG pair is one bridge, with the ports of both
// switches and without their peer link. It takes the place of the first switch; the second has no ports.
#pragma once

#include "topologies/ethernet/segments.hpp"

namespace weft::snmp {

class Bridging {
 public:
  /// `cabled` must outlive this.
  explicit Bridging(const EthernetNetwork& cabled);

  const EthernetNetwork& network() const { return network_; }
  const eth::EthernetSegments& segments() const { return segments_; }

  std::optional<EthernetDeviceId> peer(EthernetDeviceId id) const { return peers_[id]; }
  EthernetDeviceId bridge(EthernetDeviceId id) const { return std::min(id, peers_[id].value_or(id)); }
  EthernetPortRef bridge_port(EthernetPortRef cabled) const;
  /// The switch's own port towards what lies behind a port of its bridge: that port, its half of an
  /// aggregate, or else the peer link.
  std::uint32_t own_port(EthernetDeviceId id, std::uint32_t bridge_port) const;

  /// The first port of a paired switch's peer link.
  std::uint32_t peer_port(EthernetDeviceId id) const { return peer_ports_.at(id); }
  bool in_peer_link(EthernetPortRef cabled) const;
  /// Whether the port is in an aggregate that has members on both switches of a pair.
  bool spans_pair(EthernetPortRef cabled) const;

 private:
  EthernetNetwork merged();

  const EthernetNetwork& cabled_;
  IdVector<EthernetDeviceId, std::optional<EthernetDeviceId>> peers_;
  std::map<EthernetDeviceId, std::uint32_t> peer_ports_;
  EthernetNetwork network_;
  eth::EthernetSegments segments_;
};

}  // namespace weft::snmp
