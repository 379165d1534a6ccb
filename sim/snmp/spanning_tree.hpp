// The settled state of an IEEE 802.1D spanning tree, for all VLANs or for one, with an aggregate as one port.
#pragma once

#include "topologies/ethernet/segments.hpp"

namespace weft::snmp {

/// Two priority bytes, then the MAC address. The lowest is the root. A VLAN's own tree has the VLAN's number
/// in the low twelve bits of the priority.
std::uint64_t bridge_id(const EthernetDevice& device, std::optional<VlanId> vlan);

bool carries(const EthernetPort& port, VlanId vlan);
/// Those of its switched ports and its management VLAN, in order.
std::vector<VlanId> vlans_of(const EthernetDevice& device);

struct TreePort {
  std::uint32_t lead = 0;      // the port that stands for its aggregate; else the port itself
  eth::SegmentId segment{};    // the same for all members of an aggregate
  bool forwarding = false;     // false if blocked or without a cable
  EthernetPortRef designated;  // the segment's port towards the root
  bool takes_part = false;     // it is cabled and switched, and carries the tree's VLAN
};

struct TreeBridge {
  EthernetDeviceId root{};
  std::uint64_t root_cost = 0;
  std::optional<std::uint32_t> root_port;
  std::vector<TreePort> ports;  // empty unless the device is a managed switch
};

struct SpanningTree {
  std::optional<VlanId> vlan;  // none: common to all
  IdVector<EthernetDeviceId, TreeBridge> bridges;
  /// For each segment, the lead ports of managed switches that forward on it.
  IdVector<eth::SegmentId, std::vector<EthernetPortRef>> forwarders;

  const TreePort& port(EthernetPortRef at) const { return bridges[at.device].ports[at.port]; }
};

/// The common tree, or one for each VLAN in order, starting with VLAN 1.
std::vector<SpanningTree> spanning_trees(const EthernetNetwork& network,
                                         const eth::EthernetSegments& segments);
/// The one that serves a VLAN of the network.
const SpanningTree& tree_of(std::span<const SpanningTree> trees, VlanId vlan);

}  // namespace weft::snmp
