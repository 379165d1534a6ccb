// Rules that read forwarding tables.
#include <algorithm>

#include "discovery/ethernet/rule.hpp"

namespace weft::eth::rules {

using namespace snmp;
using enum Column;

namespace {

void read_rows(const Tables& tables, Column ports, Column statuses, std::size_t first, Device& device) {
  for (const Row& row : tables[ports]) {
    const auto bytes = row.index.size() == first + 6 ? bytes_in(row.index, first, 6) : std::nullopt;
    const std::int64_t status = tables.number(statuses, row.index, fdb_status::invalid);
    if (!bytes || status == fdb_status::invalid) continue;
    if (status == fdb_status::self) {
      device.other_macs.push_back(mac_in(*bytes));
      continue;
    }
    Sighting& sighting = device.sightings.emplace_back(Sighting{mac_in(*bytes), row.value.number});
    sighting.configured = status == fdb_status::configured;
    if (first == 0) continue;
    sighting.database = row.index[0];
    if (row.index[0] <= max_vlan) sighting.vlan = row.index[0];
  }
}

/// The interfaces that could be bridge ports, by ifIndex.
Numbering switch_ports(const Device& device) {
  Numbering numbering;
  for (const auto& [number, port] : device.by_if_index) {
    if (device.ports[port].physical || device.ports[port].type == if_type::aggregate ||
        !device.members(port).empty()) {
      numbering[number] = port;
    }
  }
  return numbering;
}

/// Bridge ports, unless they explain less than four fifths of the numbers and another reading does better.
Numbering best_numbering(const std::set<std::int64_t>& numbers, const Device& device) {
  const Numbering& standard = device.by_bridge_port;
  const std::size_t standard_fit = device.ports_up(standard, numbers);
  const bool same_as_if_index = std::ranges::all_of(
      standard, [&](const auto& entry) { return device.ports[entry.second].if_index == entry.first; });
  if (!same_as_if_index && 5 * standard_fit >= 4 * numbers.size()) return standard;
  Numbering by_if_index = switch_ports(device);
  if (device.ports_up(by_if_index, numbers) > standard_fit) return by_if_index;
  Numbering by_position;
  for (const auto& entry : standard) by_position.emplace(by_position.size() + 1, entry.second);
  return standard_fit == 0 && device.ports_up(by_position, numbers) == numbers.size() ? by_position
                                                                                      : standard;
}

}  // namespace

void dot1d(const Tables& tables, Device& device) {
  read_rows(tables, dot1dTpFdbPort, dot1dTpFdbStatus, 0, device);
}

void q_bridge(const Tables& tables, Device& device) {
  read_rows(tables, dot1qTpFdbPort, dot1qTpFdbStatus, 1, device);
}

/// A database that several VLANs share tells no VLAN.
void fdb_ids(const Tables& tables, Device& device) {
  std::map<std::int64_t, std::uint16_t> vlans;
  for (const Row& row : tables[dot1qVlanFdbId]) {
    const auto vlan = static_cast<std::uint16_t>(row.index.back() <= max_vlan ? row.index.back() : 0);
    std::uint16_t& known = vlans.emplace(row.value.number, vlan).first->second;
    if (known != vlan) known = 0;
    device.vlans.insert(vlan);
  }
  for (Sighting& sighting : device.sightings) {
    if (sighting.database && !vlans.empty()) sighting.vlan = vlans[*sighting.database];
  }
}

/// Under PVST+ and its like, the low twelve bits of a bridge priority hold the VLAN.
void per_vlan_trees(const Tables& tables, Device& device) {
  const std::int64_t type = tables.number(stpxSpanningTreeType);
  const std::string root = tables.text(dot1dStpDesignatedRoot);
  device.per_vlan_trees =
      type == stp_type::pvst || type == stp_type::mistp_and_pvst || type == stp_type::rapid_pvst ||
      (root.size() == 8 && (from_big_endian(root.substr(0, 2)) & 0xfff) == raw(default_vlan));
}

void forwarding_port_numbering(const Tables& tables, Device& device) {
  const bool bridges =
      !device.sightings.empty() || !tables[dot1dStpPortState].empty() || device.bridge_mac != no_mac;
  if (device.by_bridge_port.empty() && bridges) device.by_bridge_port = switch_ports(device);
  for (const bool q_bridge_table : {false, true}) {
    std::set<std::int64_t> numbers;
    for (const Sighting& sighting : device.sightings) {
      if (sighting.database.has_value() == q_bridge_table) numbers.insert(sighting.number);
    }
    const Numbering numbering = best_numbering(numbers, device);
    for (Sighting& sighting : device.sightings) {
      if (sighting.database.has_value() == q_bridge_table)
        sighting.port = find_port(numbering, sighting.number);
    }
  }
}

}  // namespace weft::eth::rules
