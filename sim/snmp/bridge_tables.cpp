#include "sim/snmp/draw.hpp"
#include "sim/snmp/world.hpp"

namespace weft::snmp {
namespace {

using enum Column;

constexpr std::uint32_t max_listed_port = 4095;

/// A priority of 128, and twelve bits of port number. An MLAG pair numbers its ports as one bridge.
std::string stp_port_id(const World& world, EthernetPortRef at) {
  if (world.bridging.peer(at.device)) return big_endian(0x8000 | (at.port + 1), 2);
  const Persona& self = world.persona(at.device);
  const Slot slot = self.bridged_slot(at.port);
  const bool fits = self.bridge_port(self.virtual_slot()) <= max_listed_port;
  return big_endian(0x8000 | (fits ? self.bridge_port(slot) : slot + 1), 2);
}

void add_spanning_tree(const World& world, EthernetDeviceId id, const SpanningTree& tree, Tables& tables) {
  const Persona& self = world.persona(id);
  const Bridging& bridging = world.bridging;
  const TreeBridge& bridge = tree.bridges[bridging.bridge(id)];
  const auto id_of = [&](EthernetDeviceId device) {
    return bridge_id(bridging.network().devices[device], tree.vlan);
  };
  const auto number_of = [&](std::uint32_t port) { return self.bridge_port(self.bridged_slot(port)); };
  const auto add_row = [&](std::uint32_t port, int state, std::optional<EthernetPortRef> designated) {
    const Oid index{number_of(port)};
    tables.add(dot1dStpPortState, index, integer(state));
    tables.add(dot1dStpPortDesignatedBridge, index,
               octets(big_endian(designated ? id_of(designated->device) : 0, 8)));
    tables.add(dot1dStpPortDesignatedPort, index,
               octets(designated ? stp_port_id(world, *designated) : big_endian(0, 2)));
  };
  if (tree.vlan) tables.add(stpxSpanningTreeType, {0}, integer(stp_type::rapid_pvst));
  tables.add(dot1dStpPriority, {0}, integer(static_cast<std::int64_t>(id_of(bridging.bridge(id)) >> 48)));
  tables.add(dot1dStpDesignatedRoot, {0}, octets(big_endian(id_of(bridge.root), 8)));
  tables.add(dot1dStpRootCost, {0}, integer(std::min<std::uint64_t>(bridge.root_cost, INT32_MAX)));
  tables.add(dot1dStpRootPort, {0},
             integer(bridge.root_port ? number_of(bridging.own_port(id, *bridge.root_port)) : 0));
  for (std::uint32_t number = 0; number < self.device->ports.size(); ++number) {
    const EthernetPortRef at = bridging.bridge_port({id, number});
    const TreePort& port = tree.port(at);
    if (port.takes_part) {
      add_row(number, port.forwarding ? stp_state::forwarding : stp_state::blocking, port.designated);
    } else if (bridging.peer(id) && number == bridging.peer_port(id)) {
      add_row(number, stp_state::forwarding, at);
    } else if (!world.segments.peer({id, number}) && self.bridged_slot(number) == number &&
               self.is_bridge_port(number)) {
      add_row(number, stp_state::disabled, std::nullopt);
    }
  }
}

void add_vlans(const Persona& self, Tables& tables) {
  const std::vector<EthernetPort>& ports = self.device->ports;
  for (const VlanId vlan : vlans_of(*self.device)) {
    std::vector<Slot> egress;
    std::vector<Slot> untagged;
    for (std::uint32_t port = 0; port < ports.size(); ++port) {
      if (carries(ports[port], vlan)) egress.push_back(self.bridged_slot(port));
      if (ports[port].untagged_vlan == vlan && self.is_bridge_port(port))
        untagged.push_back(self.bridged_slot(port));
    }
    tables.add(dot1qVlanFdbId, {0, raw(vlan)}, gauge(raw(vlan)));
    tables.add(dot1qVlanCurrentEgressPorts, {0, raw(vlan)}, octets(port_list(self, egress)));
    tables.add(dot1qVlanCurrentUntaggedPorts, {0, raw(vlan)}, octets(port_list(self, untagged)));
    tables.add(dot1qVlanStaticName, {raw(vlan)}, octets(fmt::format("vlan{}", raw(vlan))));
    tables.add(dot1qVlanStaticEgressPorts, {raw(vlan)}, octets(port_list(self, egress)));
  }
  for (std::uint32_t port = 0; port < ports.size(); ++port) {
    if (!self.is_bridge_port(port)) continue;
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
  const auto number_of = [&](std::uint32_t port) { return self.bridge_port(self.bridged_slot(port)); };
  // MLAG peers keep their tables in step, and each has a static entry for the other.
  const EthernetDeviceId bridge = world.bridging.bridge(id);
  const Draw draw = Draw(world.seed)("ageing")(world.network.devices[bridge].name);
  for (const LearnedAddress& entry : world.learned[bridge].addresses) {
    if (draw(raw(entry.mac))(raw(entry.vlan)).chance(self.aged)) continue;
    add(entry.vlan, entry.mac, number_of(world.bridging.own_port(id, entry.port)), fdb_status::learned);
  }
  if (const auto peer = world.bridging.peer(id)) {
    const EthernetDevice& other = world.network.devices[*peer];
    add(other.management_vlan, other.bridge_mac, number_of(world.bridging.peer_port(id)),
        fdb_status::configured);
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
  for (Slot slot = 0; slot < self.virtual_slot(); ++slot) {
    if (!self.is_bridge_port(slot)) continue;
    tables.add(dot1dBasePort, {self.bridge_port(slot)}, integer(self.bridge_port(slot)));
    tables.add(dot1dBasePortIfIndex, {self.bridge_port(slot)}, integer(self.if_index(slot)));
  }
  tables.add(dot1dBaseNumPorts, {0}, integer(std::ssize(tables[dot1dBasePort])));
  add_spanning_tree(world, id, tree_of(world.trees, only.value_or(default_vlan)), tables);
  add_forwarding(world, id, only, tables);
  if (!only) return add_vlans(self, tables);
  if (*only != default_vlan) return;  // the list of VLANs is in the agent's own walk alone
  for (const VlanId vlan : vlans_of(*self.device)) tables.add(vtpVlanState, {1, raw(vlan)}, integer(1));
}

}  // namespace weft::snmp
