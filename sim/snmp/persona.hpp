// How one device presents itself. Quirks edit this before any table is made, so neighbours see the result
// too.
#pragma once

#include "sim/snmp/agent.hpp"

namespace weft::snmp {

struct Quirk;

/// An interface's position: the model's ports, spare ports, aggregates, then one virtual interface.
using Slot = std::uint32_t;

struct Persona {
  enum class BridgePorts : std::uint8_t { Own, FromOne, IfIndex, NextIfIndex };
  enum class LldpPorts : std::uint8_t { Own, BridgePort, IfIndex, OtherIfIndex };
  enum class PortIds : std::uint8_t { Name, LongName, Mac, IfIndex, Path };
  enum class ChassisIds : std::uint8_t { One, PortName, OfUnit };
  enum class Descriptions : std::uint8_t { Name, None, AllAlike, OtherPortsName };

  /// Draws the three numberings. `source` must outlive the persona.
  Persona(const EthernetDevice& source, std::uint64_t seed);

  const EthernetDevice* device;
  std::vector<std::uint16_t> aggregates;  // the model's numbers, in order
  std::vector<const Quirk*> quirks;
  Ipv4Address address = no_ip;
  Ipv4Address second_address = no_ip;
  bool wants_second_address = false;
  Ipv4Address reused_address = no_ip;  // another device has it too
  bool reuses_address = false;
  double aged = 0;  // the share of forwarding entries that are gone
  unsigned spare_ports = 0;

  std::uint32_t first_if_index;
  std::uint32_t if_index_step;
  std::uint32_t first_bridge_port;
  std::uint32_t last_lldp_port;
  BridgePorts bridge_ports = BridgePorts::Own;
  LldpPorts lldp_ports = LldpPorts::Own;
  PortIds port_ids = PortIds::Name;
  Descriptions descriptions = Descriptions::Name;
  bool one_mac = false;

  LldpId chassis;
  ChassisIds chassis_ids = ChassisIds::One;
  std::string announced_name;
  std::vector<Ipv4Address> announced_addresses;  // besides `address`

  bool has_agent;
  bool sends_lldp;
  bool hears_lldp;
  bool adapter_sends_lldp = false;  // beside the operating system
  bool runs_cdp = false;
  bool copies_lldp_to_cdp = false;
  bool lists_private_neighbours = false;
  bool relays_announcements = false;  // an unmanaged switch passes LLDP and CDP on
  bool per_vlan_contexts = false;
  Misbehaviour misbehaviour;

  Slot physical_ports() const { return device->ports.size() + spare_ports; }
  Slot virtual_slot() const { return physical_ports() + aggregates.size(); }
  /// The slot of the port's aggregate, or else its own.
  Slot bridged_slot(std::uint32_t port) const;
  /// The first port of an aggregate; any other slot itself.
  Slot first_member(Slot slot) const;
  bool is_bridge_port(Slot slot) const;
  /// Whether it forwards IP packets.
  bool routes() const;

  std::string name(Slot slot) const;
  MacAddress mac(Slot slot) const;
  /// The members of a bond announce the addresses that they were made with.
  MacAddress announced_mac(Slot port) const {
    return device->is_host() ? device->ports[port].mac : mac(port);
  }
  std::uint32_t if_index(Slot slot) const { return first_if_index + slot * if_index_step; }
  std::uint32_t bridge_port(Slot slot) const;
  std::uint32_t lldp_port(Slot slot) const;
  LldpId chassis_id(Slot slot) const;
  LldpId port_id(Slot slot) const;
  std::string port_description(Slot slot) const;
};

/// a.b.c.d as 127.b.c.d.
constexpr Ipv4Address into_loopback(Ipv4Address ip) { return Ipv4Address{0x7f000000 | (raw(ip) & 0xffffff)}; }

/// A chassis ID that is made from a bridge's or a port's address, and that no other table has.
constexpr MacAddress separate_chassis_mac(MacAddress mac) { return MacAddress{raw(mac) ^ 0x0400'0000'0000}; }

/// The ifName of an aggregate: "Po1", or on a host "bond1".
std::string aggregate_name(const EthernetDevice& device, std::uint16_t number);

}  // namespace weft::snmp
