// Rows under another index, or in another MIB, than the standard one.
#include "sim/snmp/quirk.hpp"

namespace weft::snmp::effects {

using enum Column;

namespace {

/// Keeps the last `parts` of the neighbour index. The address table goes, since it could not be joined.
void shorten_neighbour_index(Tables& tables, std::size_t parts) {
  tables.edit_indexes(lldpRemChassisId, [&](Oid& index) {
    index.erase(index.begin(), index.end() - std::min(parts, index.size()));
  });
  tables.clear_table(lldpRemManAddrIfSubtype);
}

void list_privately(Persona& self) {
  self.lldp_ports = Persona::LldpPorts::IfIndex;
  self.lists_private_neighbours = true;
}

}  // namespace

void address_time_mark(Tables& tables, const Persona&) {
  tables.edit_indexes(lldpRemManAddrIfSubtype, [](Oid& index) { index[0] += 4711; });
}

void moving_time_mark(Tables& tables, const Persona&) {
  for (const Column column : table_of(lldpRemChassisId)) {
    for (Row& row : tables[column]) row.index[0] += 100 * info(column).oid.back();
  }
}

void address_without_length(Tables& tables, const Persona&) {
  tables.edit_indexes(lldpRemManAddrIfSubtype, [](Oid& index) {
    index[2] += 500'000;
    index.erase(index.begin() + 4);
  });
}

void lldp_port_zero(Persona& self) { list_privately(self); }
void lldp_port_zero(Tables& tables, const Persona&) {
  for (const Column column : {lldpRemChassisId, lldpRemManAddrIfSubtype})
    tables.edit_indexes(column, [](Oid& index) { index[1] = 0; });
}

void lldp_two_part_index(Tables& tables, const Persona&) { shorten_neighbour_index(tables, 2); }

void lldp_one_part_index(Persona& self) { list_privately(self); }
void lldp_one_part_index(Tables& tables, const Persona&) { shorten_neighbour_index(tables, 1); }

void lldp_v2_only(Persona& self) { self.lldp_ports = Persona::LldpPorts::IfIndex; }
void lldp_v2_only(Tables& tables, const Persona&) {
  for (const auto& [old_column, new_column] : lldp_v2_counterparts()) {
    for (Row& row : tables[old_column]) {
      if (info(old_column).use == ColumnUse::TimeMarked) {
        if (row.index.size() < 3) continue;
        row.index.insert(row.index.begin() + 2, 1);
      }
      tables[new_column].push_back(std::move(row));
    }
  }
  for (const Column column : {lldpPortConfigAdminStatus, lldpLocChassisId, lldpLocPortId, lldpLocManAddrLen,
                              lldpRemChassisId, lldpRemManAddrIfSubtype}) {
    tables.clear_table(column);
  }
}

void private_neighbour_table(Persona& self) { list_privately(self); }
void private_neighbour_table(Tables& tables, const Persona&) {
  tables.clear_table(lldpRemChassisId);
  tables.clear_table(lldpRemManAddrIfSubtype);
}

void fdb_id_is_not_vlan(Tables& tables, const Persona&) {
  constexpr std::uint32_t shift = 7;
  tables.edit_indexes(dot1qTpFdbPort, [](Oid& index) { index[0] += shift; });
  for (Row& row : tables[dot1qVlanFdbId]) row.value.number += shift;
}

void fdb_length_prefix(Tables& tables, const Persona&) {
  for (const Column column : {dot1dTpFdbPort, dot1qTpFdbPort}) {
    tables.edit_indexes(column, [](Oid& index) { index.insert(index.end() - 6, 6); });
  }
}

void fdb_by_row_number(Tables& tables, const Persona&) {
  std::map<Oid, std::uint32_t> numbers;
  tables.edit_indexes(dot1dTpFdbPort, [&](Oid& index) {
    index = {numbers.emplace(index, numbers.size() + 1).first->second};
  });
  tables.clear_table(dot1qTpFdbPort);
}

void ieee_q_bridge_only(Tables& tables, const Persona&) {
  if (tables[dot1qTpFdbPort].empty()) return;
  tables.edit_indexes(dot1qTpFdbPort, [](Oid& index) { index = Oid{1} + index; });
  std::swap(tables[dot1qTpFdbPort], tables[ieee8021QBridgeTpFdbPort]);
  std::swap(tables[dot1qTpFdbStatus], tables[ieee8021QBridgeTpFdbStatus]);
  tables.clear_table(dot1dTpFdbPort);
}

}  // namespace weft::snmp::effects
