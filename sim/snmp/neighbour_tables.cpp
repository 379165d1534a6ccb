#include "sim/snmp/world.hpp"

namespace weft::snmp {
namespace {

using enum Column;

constexpr int ipv4_family = 1, by_if_index = 2, transmit_only = 1, transmit_and_receive = 3;
constexpr unsigned cdp_switch = 0x08;
constexpr std::uint32_t first_copy = 100'000;

Oid address_index(Ipv4Address ip) { return Oid{ipv4_family, 4} + arcs_of(bytes_of(ip)); }

void add_local(const Persona& self, Tables& tables) {
  const LldpId chassis =
      self.chassis_ids == Persona::ChassisIds::PortName ? self.chassis_id(0) : self.chassis;
  tables.add(lldpLocChassisIdSubtype, {0}, integer(chassis.subtype));
  tables.add(lldpLocChassisId, {0}, octets(chassis.bytes));
  tables.add(lldpLocSysName, {0}, octets(self.announced_name));
  tables.add(lldpLocManAddrLen, address_index(self.address), integer(5));
  for (Slot slot = 0; slot < self.physical_ports(); ++slot) {
    const Oid index{self.lldp_port(slot)};
    tables.add(lldpPortConfigAdminStatus, index,
               integer(self.hears_lldp ? transmit_and_receive : transmit_only));
    tables.add(lldpLocPortIdSubtype, index, integer(self.port_id(slot).subtype));
    tables.add(lldpLocPortId, index, octets(self.port_id(slot).bytes));
    tables.add(lldpLocPortDesc, index, octets(self.port_description(slot)));
  }
}

void add_lldp(const Oid& index, const Persona& far, Slot slot, Tables& tables) {
  const bool host = far.device->is_host();
  const unsigned capabilities = (host ? lldp_capability::station : 0) |
                                (far.device->is_switch() ? lldp_capability::bridge : 0) |
                                (far.routes() ? lldp_capability::router : 0);
  tables.add(lldpRemChassisIdSubtype, index, integer(far.chassis_id(slot).subtype));
  tables.add(lldpRemChassisId, index, octets(far.chassis_id(slot).bytes));
  tables.add(lldpRemPortIdSubtype, index, integer(far.port_id(slot).subtype));
  tables.add(lldpRemPortId, index, octets(far.port_id(slot).bytes));
  tables.add(lldpRemPortDesc, index, octets(far.port_description(slot)));
  tables.add(lldpRemSysName, index, octets(far.announced_name));
  tables.add(lldpRemSysDesc, index, octets(description_of(*far.device)));
  tables.add(lldpRemSysCapEnabled, index, octets(big_endian(capabilities, 1)));
  std::vector<Ipv4Address> addresses = far.announced_addresses;
  for (const Ipv4Address ip : {far.address, far.reused_address}) {
    if (ip != no_ip) addresses.push_back(ip);
  }
  for (const Ipv4Address ip : addresses) {
    tables.add(lldpRemManAddrIfSubtype, index + address_index(ip), integer(by_if_index));
    tables.add(lldpRemManAddrIfId, index + address_index(ip),
               integer(far.if_index(host ? 0 : far.virtual_slot())));
  }
}

/// An adapter's firmware knows no host name and no IP address.
void add_adapter_lldp(const Oid& index, MacAddress mac, Tables& tables) {
  tables.add(lldpRemChassisIdSubtype, index, integer(chassis_subtype::mac));
  tables.add(lldpRemChassisId, index, octets(bytes_of(separate_chassis_mac(mac))));
  tables.add(lldpRemPortIdSubtype, index, integer(port_subtype::mac));
  tables.add(lldpRemPortId, index, octets(bytes_of(mac)));
  tables.add(lldpRemPortDesc, index, octets("Weft emulated adapter"));
}

void add_cdp(const Oid& index, const Persona& far, Slot slot, Tables& tables) {
  tables.add(cdpCacheAddressType, index, integer(ipv4_family));
  tables.add(cdpCacheAddress, index,
             octets(bytes_of(far.reused_address != no_ip ? far.reused_address : far.address)));
  tables.add(cdpCacheDeviceId, index, octets(far.device->name));
  tables.add(cdpCacheDevicePort, index, octets(far.name(slot)));
  tables.add(cdpCachePlatform, index, octets("Weft"));
  tables.add(
      cdpCacheCapabilities, index,
      octets(big_endian(
          (far.device->is_switch() ? cdp_switch : 0) | (far.routes() ? cdp_capability::router : 0), 4)));
}

void add_cdp_copy(const Oid& index, const Persona& far, Slot slot, Tables& tables) {
  tables.add(cdpCacheAddress, index, octets(bytes_of(far.address)));
  tables.add(cdpCacheDeviceId, index, octets(far.chassis_id(slot).bytes));
  tables.add(cdpCacheDevicePort, index, octets(far.port_id(slot).bytes));
}

void add_private(const Oid& index, std::uint32_t if_index, const Persona& far, Slot slot, Tables& tables) {
  tables.add(mtxrNeighborIpAddress, index, {Type::IpAddress, 0, bytes_of(far.address)});
  tables.add(mtxrNeighborMacAddress, index, octets(bytes_of(far.announced_mac(slot))));
  tables.add(mtxrNeighborIdentity, index, octets(far.announced_name));
  tables.add(mtxrNeighborInterfaceID, index, integer(if_index));
}

}  // namespace

void add_neighbour_tables(const World& world, EthernetDeviceId id, Tables& tables) {
  const Persona& self = world.persona(id);
  if (self.sends_lldp) add_local(self, tables);
  if (self.runs_cdp) tables.add(cdpGlobalDeviceId, {0}, octets(self.device->name));
  std::uint32_t number = 0;
  for (Slot port = 0; port < self.device->ports.size(); ++port) {
    for (const EthernetPortRef other : world.lldp_segments.members(world.lldp_segments.of({id, port}))) {
      if (other == EthernetPortRef{id, port}) continue;
      const Persona& far = world.persona(other.device);
      ++number;
      if (self.hears_lldp && far.sends_lldp) {
        add_lldp({0, self.lldp_port(port), number}, far, other.port, tables);
        if (self.copies_lldp_to_cdp)
          add_cdp_copy({self.if_index(port), first_copy + number}, far, other.port, tables);
        if (self.lists_private_neighbours)
          add_private({number}, self.if_index(port), far, other.port, tables);
      }
      if (self.runs_cdp && far.runs_cdp) add_cdp({self.if_index(port), number}, far, other.port, tables);
      if (self.hears_lldp && far.adapter_sends_lldp)
        add_adapter_lldp({0, self.lldp_port(port), ++number}, far.device->ports[other.port].mac, tables);
    }
  }
}

}  // namespace weft::snmp
