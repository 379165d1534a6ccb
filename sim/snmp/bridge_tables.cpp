#include "sim/snmp/draw.hpp"
#include "sim/snmp/world.hpp"

namespace weft::snmp {
namespace {

using enum Column;

constexpr std::uint32_t max_listed_port = 4095;

/// A priority of 128, and twelve bits of port number.
std::string stp_port_id(const Persona& self, std::uint32_t port) {
  const Slot slot = self.bridged_slot(port);
  const bool fits = self.bridge_port(self.virtual_slot()) <= max_listed_port;
  return big_endian(0x8000 | (fits ? self.bridge_port(slot) : slot + 1), 2);
}

void add_spanning_tree(const World& world, EthernetDeviceId id, Tables& tables) {
  const Persona& self = world.persona(id);
  const TreeBridge& bridge = world.tree.bridges[id];
  const auto id_of = [&](EthernetDeviceId device) {
    return octets(big_endian(bridge_id(world.network.devices[device]), 8));
  };
  tables.add(dot1dStpPriority, {0}, integer(self.device->bridge_priority));
  tables.add(dot1dStpDesignatedRoot, {0}, id_of(bridge.root));
  tables.add(dot1dStpRootCost, {0}, integer(std::min<std::uint64_t>(bridge.root_cost, INT32_MAX)));
  tables.add(dot1dStpRootPort, {0},
             integer(bridge.root_port ? self.bridge_port(self.bridged_slot(*bridge.root_port)) : 0));
  for (std::uint32_t number = 0; number < bridge.ports.size(); ++number) {
    const TreePort& port = bridge.ports[number];
    const bool cabled = world.segments.peer({id, number}).has_value();
    if (port.lead != number || (!cabled && self.bridged_slot(number) != number)) continue;
    const Oid index{self.bridge_port(self.bridged_slot(number))};
    const int state = port.forwarding ? stp_state::forwarding
                      : cabled        ? stp_state::blocking
                                      : stp_state::disabled;
    tables.add(dot1dStpPortState, index, integer(state));
    tables.add(dot1dStpPortDesignatedBridge, index,
               cabled ? id_of(port.designated.device) : octets(big_endian(0, 8)));
    tables.add(dot1dStpPortDesignatedPort, index,
               octets(cabled ? stp_port_id(world.persona(port.designated.device), port.designated.port)
                             : big_endian(0, 2)));
  }
}

void add_vlans(const Persona& self, Tables& tables) {
  const std::vector<EthernetPort>& ports = self.device->ports;
  for (const VlanId vlan : vlans_of(*self.device)) {
    std::vector<Slot> egress;
    std::vector<Slot> untagged;
    for (std::uint32_t port = 0; port < ports.size(); ++port) {
      if (carries(ports[port], vlan)) egress.push_back(self.bridged_slot(port));
      if (ports[port].untagged_vlan == vlan) untagged.push_back(self.bridged_slot(port));
    }
    tables.add(dot1qVlanFdbId, {0, raw(vlan)}, gauge(raw(vlan)));
    tables.add(dot1qVlanCurrentEgressPorts, {0, raw(vlan)}, octets(port_list(self, egress)));
    tables.add(dot1qVlanCurrentUntaggedPorts, {0, raw(vlan)}, octets(port_list(self, untagged)));
    tables.add(dot1qVlanStaticName, {raw(vlan)}, octets(fmt::format("vlan{}", raw(vlan))));
    tables.add(dot1qVlanStaticEgressPorts, {raw(vlan)}, octets(port_list(self, egress)));
  }
  for (std::uint32_t port = 0; port < ports.size(); ++port) {
    tables.add(dot1qPvid, {self.bridge_port(self.bridged_slot(port))}, gauge(raw(ports[port].untagged_vlan)));
  }
}

void add_forwarding(const World& world, EthernetDeviceId id, std::optional<VlanId> only, Tables& tables) {
  const Persona& self = world.persona(id);
  const auto add = [&](VlanId vlan, MacAddress mac, std::uint32_t port, int status) {
    if (only && vlan != *only) return;
    const Oid index = arcs_of(bytes_of(mac));
    tables.add(dot1dTpFdbAddress, index, octets(bytes_of(mac)));
    tables.add(dot1dTpFdbPort, index, integer(port));
    tables.add(dot1dTpFdbStatus, index, integer(status));
    if (only) return;
    tables.add(dot1qTpFdbPort, Oid{raw(vlan)} + index, integer(port));
    tables.add(dot1qTpFdbStatus, Oid{raw(vlan)} + index, integer(status));
  };
  tables.add(dot1dTpAgingTime, {0}, integer(300));
  add(self.device->management_vlan, self.device->bridge_mac, 0, fdb_status::self);
  const Draw draw = Draw(world.seed)("ageing")(self.device->name);
  std::vector<LearnedAddress> entries = world.learned[id].addresses;
  // A neighbouring switch sends LLDP frames from its port's own address.
  for (std::uint32_t port = 0; port < self.device->ports.size(); ++port) {
    const auto far = world.segments.peer({id, port});
    if (!far || !world.network.devices[far->device].is_managed_switch() ||
        !world.persona(far->device).sends_lldp)
      continue;
    if (world.tree.port({id, port}).forwarding && world.tree.port(*far).forwarding) {
      entries.push_back(
          {self.device->ports[port].untagged_vlan, world.persona(far->device).mac(far->port), port});
    }
  }
  for (const LearnedAddress& entry : entries) {
    if (draw(raw(entry.mac))(raw(entry.vlan)).chance(self.aged)) continue;
    add(entry.vlan, entry.mac, self.bridge_port(self.bridged_slot(entry.port)), fdb_status::learned);
  }
}

}  // namespace

std::string port_list(const Persona& self, const std::vector<Slot>& slots) {
  const std::uint32_t top = self.bridge_port(self.virtual_slot());
  if (top > max_listed_port) return "";
  std::string bits((top + 7) / 8, '\0');
  for (const Slot slot : slots) {
    const std::uint32_t bit = self.bridge_port(slot) - 1;
    bits[bit / 8] = static_cast<char>(bits[bit / 8] | 0x80 >> bit % 8);
  }
  return bits;
}

void add_bridge_tables(const World& world, EthernetDeviceId id, std::optional<VlanId> only, Tables& tables) {
  const Persona& self = world.persona(id);
  tables.add(dot1dBaseBridgeAddress, {0}, octets(bytes_of(self.device->bridge_mac)));
  tables.add(dot1dBaseNumPorts, {0}, integer(self.virtual_slot()));
  for (Slot slot = 0; slot < self.virtual_slot(); ++slot) {
    tables.add(dot1dBasePort, {self.bridge_port(slot)}, integer(self.bridge_port(slot)));
    tables.add(dot1dBasePortIfIndex, {self.bridge_port(slot)}, integer(self.if_index(slot)));
  }
  add_spanning_tree(world, id, tables);
  add_forwarding(world, id, only, tables);
  if (!only) return add_vlans(self, tables);
  if (*only != default_vlan) return;  // the list of VLANs is in the agent's own walk alone
  for (const VlanId vlan : vlans_of(*self.device)) tables.add(vtpVlanState, {1, raw(vlan)}, integer(1));
}

}  // namespace weft::snmp
