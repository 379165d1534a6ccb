// What switches learn from the traffic of a management network. Every station talks to the gateway (or,
// without one, the root bridge), so the switches on that path learn it. The gateway and a few stations also
// broadcast, so all switches in their VLAN learn them.
#pragma once

#include "sim/snmp/spanning_tree.hpp"

namespace weft::snmp {

struct LearnedAddress {
  VlanId vlan{};
  MacAddress mac{};
  std::uint32_t port = 0;  // a lead port
};

struct ArpEntry {
  Ipv4Address ip{};
  MacAddress mac{};
};

struct Learned {
  std::vector<LearnedAddress> addresses;
  std::vector<ArpEntry> arp;
};

/// `broadcasters` stations, chosen by the seed, have broadcast lately.
IdVector<EthernetDeviceId, Learned> learn(const EthernetNetwork& network,
                                          const eth::EthernetSegments& segments, const SpanningTree& tree,
                                          unsigned broadcasters, std::uint64_t seed);

bool carries(const EthernetPort& port, VlanId vlan);
/// Those of its ports and its management VLAN, in order.
std::vector<VlanId> vlans_of(const EthernetDevice& device);

}  // namespace weft::snmp
