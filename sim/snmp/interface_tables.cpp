#include <set>

#include "sim/snmp/world.hpp"

namespace weft::snmp {
namespace {

using enum Column;

constexpr int up = 1, down = 2, active = 1, ipv4 = 1, dynamic = 3;

/// The second switch of an MLAG pair numbers its LACP ports from here.
constexpr std::uint32_t second_switch_ports = 0x8000;

void add_system(const Persona& self, Tables& tables) {
  constexpr int bridging = 2, routing = 4, end_system = 72;  // sysServices has a bit for each layer
  const EthernetDevice& device = *self.device;
  tables.add(sysDescr, {0}, octets(description_of(device)));
  tables.add(sysObjectID, {0},
             {Type::ObjectId, 0, device.is_host() ? "1.3.6.1.4.1.32473.2" : "1.3.6.1.4.1.32473.1"});
  tables.add(sysUpTime, {0}, {Type::TimeTicks, 8'640'000});
  tables.add(sysName, {0}, octets(device.name));
  tables.add(sysServices, {0},
             integer(device.is_host() ? end_system
                                      : (device.is_switch() ? bridging : 0) | (self.routes() ? routing : 0)));
  tables.add(ifNumber, {0}, integer(self.virtual_slot() + 1));
  tables.add(ipForwarding, {0}, integer(self.routes() ? 1 : 2));
}

void add_stack(const EthernetDevice& device, Tables& tables) {
  std::set<std::uint32_t> units;
  for (const EthernetPort& port : device.ports) units.insert(port.unit);
  if (units.size() < 2) return;
  tables.add(entPhysicalClass, {1}, integer(entity_class::stack));
  for (const std::uint32_t unit : units)
    tables.add(entPhysicalClass, {1000 * unit}, integer(entity_class::chassis));
}

void add_interface(const World& world, EthernetDeviceId id, Slot slot, Tables& tables) {
  const Persona& self = world.persona(id);
  const bool physical = slot < self.physical_ports();
  const bool is_virtual = slot == self.virtual_slot();
  const bool modelled = slot < self.device->ports.size();
  std::uint64_t megabits = modelled ? self.device->ports[slot].megabits : 0;
  bool running = is_virtual || (modelled && world.segments.peer({id, slot}));
  if (!physical && !is_virtual) {
    for (const Slot member : world.cabled_members(id, slot)) megabits += self.device->ports[member].megabits;
    running = megabits > 0;
  }
  const int virtual_type = self.device->is_switch() ? if_type::l3_vlan : if_type::loopback;
  const bool described = physical && self.descriptions == Persona::Descriptions::OtherPortsName;
  const Oid index{self.if_index(slot)};
  tables.add(ifIndex, index, integer(index[0]));
  tables.add(ifDescr, index, octets(self.name(slot)));
  tables.add(ifType, index,
             integer(physical     ? if_type::ethernet
                     : is_virtual ? virtual_type
                                  : if_type::aggregate));
  tables.add(ifSpeed, index, gauge(std::min<std::uint64_t>(megabits * 1'000'000, UINT32_MAX)));
  tables.add(ifPhysAddress, index, octets(self.mac(slot) == no_mac ? "" : bytes_of(self.mac(slot))));
  tables.add(ifAdminStatus, index, integer(up));
  tables.add(ifOperStatus, index, integer(running ? up : down));
  tables.add(ifName, index, octets(self.name(slot)));
  tables.add(ifHighSpeed, index, gauge(megabits));
  tables.add(ifConnectorPresent, index, integer(physical ? 1 : 2));
  tables.add(ifAlias, index, octets(described ? self.port_description(slot) : ""));
  const Slot upper = physical ? self.bridged_slot(slot) : slot;
  tables.add(ifStackStatus, {upper == slot ? 0 : self.if_index(upper), index[0]}, integer(active));
  if (physical || is_virtual) tables.add(ifStackStatus, {index[0], 0}, integer(active));
}

void add_addresses(const World& world, EthernetDeviceId id, Tables& tables) {
  const Persona& self = world.persona(id);
  const auto own = [&](Ipv4Address ip, Slot slot) {
    const Oid index = arcs_of(bytes_of(ip));
    tables.add(ipAdEntAddr, index, {Type::IpAddress, 0, bytes_of(ip)});
    tables.add(ipAdEntIfIndex, index, integer(self.if_index(slot)));
    tables.add(ipAdEntNetMask, index, {Type::IpAddress, 0, big_endian(0xffff0000, 4)});
    tables.add(ipAddressIfIndex, Oid{ipv4, 4} + index, integer(self.if_index(slot)));
  };
  for (Slot port = 0; port < self.device->ports.size(); ++port) {
    if (self.device->ports[port].ip != no_ip)
      own(world.served(self.device->ports[port].ip), self.bridged_slot(port));
  }
  if (self.device->is_host()) {
    own(Ipv4Address{0x7f000001}, self.virtual_slot());
  } else if (self.device->management_ip != no_ip) {
    own(self.address, self.virtual_slot());
  }
  for (const Ipv4Address ip : {self.second_address, self.reused_address}) {
    if (ip != no_ip) own(ip, self.virtual_slot());
  }
  for (const ArpEntry& entry : world.learned[world.bridging.bridge(id)].arp) {
    const Oid index = Oid{self.if_index(self.virtual_slot())} + arcs_of(bytes_of(world.served(entry.ip)));
    tables.add(ipNetToMediaPhysAddress, index, octets(bytes_of(entry.mac)));
    tables.add(ipNetToMediaType, index, integer(dynamic));
  }
}

struct LacpActor {
  MacAddress system;
  std::uint32_t port;
};

LacpActor lacp_actor(const World& world, EthernetPortRef member) {
  const Persona& self = world.persona(member.device);
  if (!world.bridging.spans_pair(member))
    return {self.device->is_host() ? self.mac(member.port) : self.device->mac(), member.port + 1};
  const EthernetDeviceId pair = world.bridging.bridge(member.device);
  return {world.bridging.network().devices[pair].bridge_mac,
          member.port + 1 + (pair == member.device ? 0 : second_switch_ports)};
}

void add_aggregate(const World& world, EthernetDeviceId id, Slot aggregate, Tables& tables) {
  const Persona& self = world.persona(id);
  const std::vector<Slot> members = world.cabled_members(id, aggregate);
  if (self.is_bridge_port(aggregate))
    tables.add(dot3adAggPortListPorts, {self.if_index(aggregate)}, octets(port_list(self, members)));
  for (const Slot member : members) {
    if (!world.runs_lacp({id, member})) continue;
    const LacpActor actor = lacp_actor(world, {id, member});
    const LacpActor partner = lacp_actor(world, *world.segments.peer({id, member}));
    const Oid index{self.if_index(member)};
    tables.add(dot3adAggPortActorSystemID, index, octets(bytes_of(actor.system)));
    tables.add(dot3adAggPortPartnerOperSystemID, index, octets(bytes_of(partner.system)));
    tables.add(dot3adAggPortSelectedAggID, index, integer(self.if_index(aggregate)));
    tables.add(dot3adAggPortAttachedAggID, index, integer(self.if_index(aggregate)));
    tables.add(dot3adAggPortActorPort, index, integer(actor.port));
    tables.add(dot3adAggPortPartnerOperPort, index, integer(partner.port));
  }
}

}  // namespace

std::string description_of(const EthernetDevice& device) {
  return fmt::format("Weft emulated {}", device.is_host()     ? "host"
                                         : device.is_router() ? "router"
                                                              : "switch");
}

void add_interface_tables(const World& world, EthernetDeviceId id, Tables& tables) {
  const Persona& self = world.persona(id);
  add_system(self, tables);
  add_stack(*self.device, tables);
  for (Slot slot = 0; slot <= self.virtual_slot(); ++slot) add_interface(world, id, slot, tables);
  for (Slot slot = self.physical_ports(); slot < self.virtual_slot(); ++slot)
    add_aggregate(world, id, slot, tables);
  add_addresses(world, id, tables);
}

}  // namespace weft::snmp
