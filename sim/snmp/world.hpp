// Everything that the tables of one emulated network are made from.
#pragma once

#include "sim/snmp/bridging.hpp"
#include "sim/snmp/emulation.hpp"
#include "sim/snmp/learning.hpp"
#include "sim/snmp/persona.hpp"

namespace weft::snmp {

struct World {
  World(EthernetNetwork source, const EmulationSettings& settings);
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  const Persona& persona(EthernetDeviceId id) const { return personas[id]; }
  /// The address that the tables show for one of the model.
  Ipv4Address served(Ipv4Address ip) const;
  /// The ports of an aggregate that have a cable.
  std::vector<Slot> cabled_members(EthernetDeviceId id, Slot aggregate) const;
  /// Whether a cabled member of an aggregate faces one. Otherwise it is in an active-backup bond.
  bool runs_lacp(EthernetPortRef member) const { return network.port(*segments.peer(member)).aggregate != 0; }

  EthernetNetwork network;
  std::uint64_t seed;
  std::map<Ipv4Address, Ipv4Address> moved;  // addresses whose place in 127.0.0.0/8 was taken
  IdVector<EthernetDeviceId, Persona> personas;
  eth::EthernetSegments segments;
  eth::EthernetSegments lldp_segments;  // how far LLDP and CDP frames travel
  Bridging bridging;
  std::vector<SpanningTree> trees;
  IdVector<EthernetDeviceId, Learned> learned;
};

/// SNMPv2-MIB, IF-MIB, IP-MIB, ENTITY-MIB and the LAG MIB.
void add_interface_tables(const World& world, EthernetDeviceId id, Tables& tables);
/// BRIDGE-MIB and Q-BRIDGE-MIB or, given `only`, BRIDGE-MIB for that VLAN.
void add_bridge_tables(const World& world, EthernetDeviceId id, std::optional<VlanId> only, Tables& tables);
/// LLDP-MIB, CDP and the private neighbour table.
void add_neighbour_tables(const World& world, EthernetDeviceId id, Tables& tables);

/// The sysDescr.
std::string description_of(const EthernetDevice& device);
/// A PortList of the bridge ports of `slots`; empty if their numbers are too large for one.
std::string port_list(const Persona& self, const std::vector<Slot>& slots);

}  // namespace weft::snmp
