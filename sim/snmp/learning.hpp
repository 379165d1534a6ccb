// What switches learn from the traffic of a management network. Every station talks to the gateway (or,
// without one, the root bridge), so the switches on that path learn it. The gateway, routers and a few
// stations also broadcast, so all switches in their VLAN learn them.
#pragma once

#include "sim/snmp/spanning_tree.hpp"

namespace weft::snmp {

struct World;

struct LearnedAddress {
  VlanId vlan{};
  MacAddress mac{};
  std::uint32_t port = 0;  // of the bridge, which may be an MLAG pair
};

struct ArpEntry {
  Ipv4Address ip{};
  MacAddress mac{};
};

struct Learned {
  std::vector<LearnedAddress> addresses;
  std::vector<ArpEntry> arp;
};

/// What each bridge has learned. `broadcasters` stations, chosen by the seed, have broadcast lately.
IdVector<EthernetDeviceId, Learned> learn(const World& world, unsigned broadcasters);

}  // namespace weft::snmp
