// The settled state of one IEEE 802.1D spanning tree, common to all VLANs, with an aggregate as one port.
#pragma once

#include "topologies/ethernet/segments.hpp"

namespace weft::snmp {

/// Two priority bytes, then the MAC address. The lowest is the root.
constexpr std::uint64_t bridge_id(const EthernetDevice& device) {
  return std::uint64_t{device.bridge_priority} << 48 | raw(device.bridge_mac);
}

struct TreePort {
  std::uint32_t lead = 0;      // the port that stands for its aggregate; else the port itself
  eth::SegmentId segment{};    // the same for all members of an aggregate
  bool forwarding = false;     // false if blocked or without a cable
  EthernetPortRef designated;  // the segment's port towards the root
};

struct TreeBridge {
  EthernetDeviceId root{};
  std::uint64_t root_cost = 0;
  std::optional<std::uint32_t> root_port;
  std::vector<TreePort> ports;  // empty unless the device is a managed switch
};

struct SpanningTree {
  IdVector<EthernetDeviceId, TreeBridge> bridges;
  /// For each segment, the lead ports of managed switches that forward on it.
  IdVector<eth::SegmentId, std::vector<EthernetPortRef>> forwarders;

  const TreePort& port(EthernetPortRef at) const { return bridges[at.device].ports[at.port]; }
};

SpanningTree spanning_tree(const EthernetNetwork& network, const eth::EthernetSegments& segments);

}  // namespace weft::snmp
