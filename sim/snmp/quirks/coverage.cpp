// Tables that are partial, missing, stale, or somewhere else.
#include <set>

#include "sim/snmp/quirk.hpp"

namespace weft::snmp::effects {

using enum Column;

void per_vlan_contexts(Persona& self) { self.per_vlan_contexts = true; }

void partial_dot1d(Tables& tables, const Persona& self) {
  if (self.per_vlan_contexts) return;
  tables.erase_rows(dot1dTpFdbPort, [&](const Row& row) {
    return tables.find(dot1qTpFdbPort, Oid{raw(self.device->management_vlan)} + row.index) == nullptr;
  });
}

void port_zero_rows(Tables& tables, const Persona&) {
  for (Row row : std::vector(tables[dot1qTpFdbPort])) {
    row.index[0] = max_vlan;
    tables.add(dot1qTpFdbPort, row.index, integer(0));
    tables.add(dot1qTpFdbStatus, row.index, integer(fdb_status::learned));
  }
}

void mac_in_two_vlans(Tables& tables, const Persona&) {
  const Oid virtual_router{0, 0, 0x5e, 0, 1, 1};
  std::set<std::int64_t> used;
  for (const Row& row : tables[dot1qTpFdbPort]) used.insert(row.value.number);
  const std::vector<std::int64_t> ports(used.upper_bound(0), used.end());
  for (std::uint32_t i = 0; i < 2 && ports.size() >= 2; ++i) {
    tables.add(dot1qTpFdbPort, Oid{max_vlan - 1 - i} + virtual_router, integer(ports[i]));
    tables.add(dot1qTpFdbStatus, Oid{max_vlan - 1 - i} + virtual_router, integer(fdb_status::learned));
  }
}

void ragged_columns(Tables& tables, const Persona&) {
  for (const Column column : {dot1dTpFdbStatus, dot1qTpFdbStatus}) {
    std::erase_if(tables[column], [](const Row& row) {
      return row.value.number == fdb_status::learned && row.index.back() % 3 != 0;
    });
  }
}

void relayed_lldp(Persona& self) { self.relays_announcements = true; }

void stale_neighbour(Persona& self) { self.spare_ports = 1; }
void stale_neighbour(Tables& tables, const Persona& self) {
  if (tables[lldpRemChassisId].empty()) return;
  const Oid moved = tables[lldpRemChassisId].back().index;
  for (const Column column : table_of(lldpRemChassisId)) {
    if (const Value* value = tables.find(column, moved))
      tables.add(column, {0, self.lldp_port(self.physical_ports() - 1), 1'000'000}, *value);
  }
}

void cdp(Persona& self) { self.runs_cdp = true; }

void cdp_copies_lldp(Persona& self) { self.copies_lldp_to_cdp = true; }

void tunnel_neighbours(Tables& tables, const Persona& self) {
  const Slot slot = self.virtual_slot() + 1;
  const std::uint32_t interface = self.if_index(slot);
  for (const Column column : {ifDescr, ifName}) tables.add(column, {interface}, octets("Tunnel0"));
  tables.add(ifType, {interface}, integer(if_type::tunnel));
  tables.add(ifOperStatus, {interface}, integer(1));
  for (const std::uint32_t branch : {2'000'001, 2'000'002}) {
    const Value name = octets(fmt::format("branch{}", branch % 10));
    tables.add(cdpCacheDeviceId, {interface, branch}, name);
    tables.add(cdpCacheDevicePort, {interface, branch}, octets("Tunnel0"));
    if (!self.hears_lldp) continue;
    const Oid index{0, self.lldp_port(slot), branch};
    tables.add(lldpRemChassisIdSubtype, index, integer(chassis_subtype::local));
    for (const Column column : {lldpRemChassisId, lldpRemSysName}) tables.add(column, index, name);
    tables.add(lldpRemPortIdSubtype, index, integer(port_subtype::name));
    tables.add(lldpRemPortId, index, octets("Tunnel0"));
  }
}

void adapter_lldp(Persona& self) {
  self.adapter_sends_lldp = true;
  self.port_ids = Persona::PortIds::Mac;
}

void lldp_transmit_only(Persona& self) { self.hears_lldp = false; }

void lldp_off(Persona& self) { self.sends_lldp = self.hears_lldp = false; }

void no_agent(Persona& self) { self.has_agent = false; }

void no_spanning_tree_table(Tables& tables, const Persona&) {
  tables.clear_table(dot1dStpPortState);
  tables.clear_table(dot1dStpRootPort);
}

void lag_in_stack_only(Tables& tables, const Persona&) {
  tables.clear_table(dot3adAggPortAttachedAggID);
  tables.clear_table(dot3adAggPortListPorts);
}

void lag_in_vendor_table(Tables& tables, const Persona& self) {
  lag_in_stack_only(tables, self);
  tables.clear_table(ifStackStatus);
  for (Slot slot = 0; slot < self.physical_ports(); ++slot) {
    tables.add(pagpGroupIfIndex, {self.if_index(slot)}, integer(self.if_index(self.bridged_slot(slot))));
  }
}

void lag_members_unlisted(Tables& tables, const Persona& self) {
  lag_in_stack_only(tables, self);
  tables.clear_table(ifStackStatus);
  tables.clear_table(pagpGroupIfIndex);
  std::set<std::int64_t> members;
  for (Slot slot = 0; slot < self.physical_ports(); ++slot) {
    if (self.bridged_slot(slot) != slot) members.insert(self.if_index(slot));
  }
  std::erase_if(tables[dot1dBasePortIfIndex],
                [&](const Row& row) { return row.index[0] != 0 && members.contains(row.value.number); });
}

void twin_interfaces(Tables& tables, const Persona& self) {
  constexpr std::uint32_t twin_offset = 100'000'000;
  constexpr int no = 2;  // down, and false
  for (Slot slot = 0; slot < self.physical_ports(); ++slot) {
    const Oid index{self.if_index(slot) + twin_offset};
    tables.add(ifIndex, index, integer(index[0]));
    tables.add(ifType, index, integer(if_type::ethernet));
    for (const Column column : {ifDescr, ifName}) tables.add(column, index, octets(self.name(slot)));
    for (const Column column : {ifAdminStatus, ifOperStatus, ifConnectorPresent})
      tables.add(column, index, integer(no));
  }
}

void no_if_mib(Tables& tables, const Persona&) {
  for (const Column column : {ifNumber, ifDescr, ifName, ifStackStatus}) tables.clear_table(column);
}

}  // namespace weft::snmp::effects
