// Rules that move rows to the table and index that the standard MIBs give them.
#include <algorithm>

#include "discovery/ethernet/rule.hpp"

namespace weft::eth::rules {

using namespace snmp;
using enum Column;

void lldp_v2(Tables& tables) {
  if (!tables[lldpRemChassisId].empty() ||
      (tables[lldpV2RemChassisId].empty() && !tables[lldpLocChassisId].empty()))
    return;
  const bool has_neighbours = !tables[lldpV2RemChassisId].empty();
  if (has_neighbours) tables.clear_table(lldpLocPortId);
  for (const auto& [old_column, new_column] : lldp_v2_counterparts()) {
    for (Row& row : tables[new_column]) {
      if (info(new_column).use == ColumnUse::TimeMarked) {
        if (row.index.size() < 4) continue;
        row.index.erase(row.index.begin() + 2);  // the destination address
      }
      tables[old_column].push_back(std::move(row));
    }
    tables[new_column].clear();
  }
  // This MIB numbers ports by ifIndex. Listing them all lets the numbering rule see that.
  if (!has_neighbours) return;
  tables[lldpPortConfigAdminStatus].clear();
  for (const Row& row : tables[ifType]) {
    if (row.value.number == if_type::ethernet) tables.add(lldpPortConfigAdminStatus, row.index, integer(3));
  }
}

void short_lldp_index(Tables& tables) {
  tables.edit_indexes(lldpRemChassisId, [&](Oid& index) {
    if (index.size() == 1)
      index = {static_cast<std::uint32_t>(tables.number(mtxrNeighborInterfaceID, index)), index[0]};
    if (index.size() == 2) index.insert(index.begin(), 0);
  });
}

void time_marks(Tables& tables) {
  for (const ColumnInfo& column : columns()) {
    if (column.use != ColumnUse::TimeMarked) continue;
    for (Row& row : tables[column.id]) {
      if (row.index.size() >= (column.id == dot1qVlanFdbId ? 2 : 3)) row.index[0] = 0;
    }
  }
}

void address_index(Tables& tables) {
  std::map<std::uint32_t, std::vector<std::uint32_t>> neighbours_by_port;
  for (const Row& row : tables[lldpRemChassisId]) {
    if (row.index.size() == 3) neighbours_by_port[row.index[1]].push_back(row.index[2]);
  }
  tables.edit_indexes(lldpRemManAddrIfSubtype, [&](Oid& index) {
    if (index.size() == 8 && index[3] == 1) index.insert(index.begin() + 4, 4);
    if (index.size() > 3 && neighbours_by_port[index[1]].size() == 1)
      index[2] = neighbours_by_port[index[1]].front();
  });
}

void ieee_q_bridge(Tables& tables) {
  if (!tables[dot1qTpFdbPort].empty()) return;
  tables.edit_indexes(ieee8021QBridgeTpFdbPort, [](Oid& index) { index.erase(index.begin()); });
  std::swap(tables[dot1qTpFdbPort], tables[ieee8021QBridgeTpFdbPort]);
  std::swap(tables[dot1qTpFdbStatus], tables[ieee8021QBridgeTpFdbStatus]);
}

void fdb_length_prefix(Tables& tables) {
  for (const Column column : {dot1dTpFdbPort, dot1qTpFdbPort}) {
    const std::size_t first = column == dot1dTpFdbPort ? 0 : 1;
    tables.edit_indexes(column, [&](Oid& index) {
      if (index.size() == first + 7 && index[first] == 6) index.erase(index.begin() + first);
    });
  }
}

void fdb_row_numbers(Tables& tables) {
  for (const Column column : {dot1dTpFdbPort, dot1dTpFdbStatus}) {
    for (Row& row : tables[column]) {
      if (row.index.size() == 6) continue;
      const std::string address = tables.text(dot1dTpFdbAddress, row.index);
      const MacAddress mac = parse_mac(address).value_or(mac_in(address));
      if (mac != no_mac) row.index = arcs_of(bytes_of(mac));
    }
  }
}

/// BRIDGE-MIB has no port 0. Shifts the table unless the other tables fit it better as it is.
void bridge_ports_from_zero(Tables& tables) {
  if (tables.find(dot1dBasePortIfIndex, {0}) == nullptr || tables.find(dot1dStpPortState, {0}) != nullptr)
    return;
  std::set<std::int64_t> used;
  for (const Column column : {dot1dTpFdbPort, dot1qTpFdbPort}) {
    for (const Row& row : tables[column]) used.insert(row.value.number);
  }
  const auto ports_up = [&](std::int64_t shift) {
    return std::count_if(used.upper_bound(0), used.end(), [&](std::int64_t port) {
      const auto interface = tables.number(dot1dBasePortIfIndex, {static_cast<std::uint32_t>(port - shift)});
      return tables.number(ifOperStatus, {static_cast<std::uint32_t>(interface)}) == 1;
    });
  };
  if (ports_up(1) >= ports_up(0)) tables.edit_indexes(dot1dBasePortIfIndex, [](Oid& index) { ++index[0]; });
}

}  // namespace weft::eth::rules
