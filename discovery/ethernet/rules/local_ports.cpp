// Rules that tie a device's LLDP port numbers to its interfaces.
#include <algorithm>

#include "discovery/ethernet/rule.hpp"

namespace weft::eth::rules {

using namespace snmp;
using enum Column;

namespace {

LldpId local_id(const Tables& tables, std::uint32_t number) {
  return tables.lldp_id(lldpLocPortIdSubtype, lldpLocPortId, {number});
}

/// Offers each row of the local port table that has no interface yet to `resolve`.
void resolve_rows(const Tables& tables, Device& device,
                  const std::function<std::optional<PortIndex>(std::uint32_t)>& resolve) {
  std::map<std::string_view, unsigned> uses;
  for (const Row& row : tables[lldpLocPortId]) ++uses[row.value.bytes];
  std::map<std::string_view, unsigned> descriptions;
  for (const Row& row : tables[lldpLocPortDesc]) ++descriptions[row.value.bytes];
  std::map<PortIndex, std::set<std::uint32_t>> numbers_by_port;
  for (const Column column : {lldpLocPortId, lldpLocPortDesc, lldpPortConfigAdminStatus, lldpRemChassisId}) {
    for (const Row& row : tables[column]) {
      const std::uint32_t number = row.index[row.index.size() == 3 ? 1 : 0];
      if (device.by_lldp_port.contains(number)) continue;
      if (const auto port = resolve(number)) numbers_by_port[*port].insert(number);
    }
  }
  for (const auto& [port, numbers] : numbers_by_port) {
    if (numbers.size() > 1) continue;
    const std::uint32_t number = *numbers.begin();
    device.by_lldp_port[number] = port;
    if (const std::string text = tables.text(lldpLocPortDesc, {number}); descriptions[text] == 1)
      device.ports[port].lldp_description = text;
    if (const LldpId id = local_id(tables, number); uses[id.bytes] == 1) device.ports[port].lldp_id = id;
  }
}

/// How many of the numbers it takes to ports that can have a cable; 0 if it contradicts what is known.
std::size_t fit(const Numbering& numbering, const std::set<std::int64_t>& numbers, const Device& device) {
  std::size_t count = 0;
  for (const std::int64_t number : numbers) {
    const auto port = find_port(numbering, number);
    const auto known = find_port(device.by_lldp_port, number);
    if (port && known && device.logical(*port) != device.logical(*known)) return 0;
    if (port && device.ports[*port].takes_cable()) ++count;
  }
  return count;
}

/// Whether the list of all LLDP ports, read as ifIndexes, misses the first port and runs on past the last.
bool is_shifted(const Tables& tables, const Device& device) {
  const std::vector<Row>& listed = tables[lldpPortConfigAdminStatus];
  if (listed.empty() || device.ports.empty()) return false;
  const auto last = find_port(device.by_if_index, listed.back().index[0]);
  return last && !device.ports[*last].takes_cable() && device.ports.front().physical &&
         device.ports.front().if_index < listed.front().index[0];
}

}  // namespace

void port_spellings(const Tables& /*tables*/, Device& device) { device.loose_spelling = true; }

void local_port_by_id(const Tables& tables, Device& device) {
  resolve_rows(tables, device, [&](std::uint32_t number) -> std::optional<PortIndex> {
    const LldpId id = local_id(tables, number);
    if (port_mac(id) != no_mac) return device.port_with_mac(port_mac(id));
    return device.port_identified(id);
  });
}

void local_port_by_description(const Tables& tables, Device& device) {
  resolve_rows(tables, device, [&](std::uint32_t number) {
    return device.port_described(tables.text(lldpLocPortDesc, {number}));
  });
}

/// A numbering must explain four fifths of the LLDP ports, tunnels aside, and all of them if there is no
/// IF-MIB. Where two do equally well, only a clear lead in neighbours on ports that are up, or their
/// agreement, decides.
void lldp_port_numbering(const Tables& tables, Device& device) {
  std::set<std::int64_t> heard;
  for (const Row& row : tables[lldpRemChassisId]) {
    if (row.index.size() != 3) continue;
    const auto port = find_port(device.by_if_index, row.index[1]);
    const bool tunnel = (port && device.ports[*port].type == if_type::tunnel) ||
                        names_a_tunnel(tables.text(lldpRemPortId, row.index));
    if (!tunnel) heard.insert(row.index[1]);
  }
  std::set<std::int64_t> numbers = heard;
  for (const Column column : {lldpLocPortId, lldpPortConfigAdminStatus}) {
    for (const Row& row : tables[column]) numbers.insert(row.index[0]);
  }
  const std::size_t as_bridge_port = fit(device.by_bridge_port, numbers, device);
  const std::size_t as_if_index = is_shifted(tables, device) ? 0 : fit(device.by_if_index, numbers, device);
  if (5 * std::max(as_bridge_port, as_if_index) < (device.has_if_mib ? 4 : 5) * numbers.size()) return;
  const auto margin = [](std::ptrdiff_t a, std::ptrdiff_t b) { return a - b; };
  auto lead = 2 * margin(as_bridge_port, as_if_index);
  if (lead == 0)
    lead = margin(device.ports_up(device.by_bridge_port, heard), device.ports_up(device.by_if_index, heard));
  resolve_rows(tables, device, [&](std::uint32_t number) {
    const auto bridge_port = find_port(device.by_bridge_port, number);
    const auto interface = find_port(device.by_if_index, number);
    if (lead >= 2) return bridge_port;
    return lead <= -2 || bridge_port == interface ? interface : std::nullopt;
  });
}

/// The private table has the rows of LLDP-MIB under the last part of their index, and knows their ifIndex.
void private_local_ports(const Tables& tables, Device& device) {
  for (Neighbour& row : device.neighbours) {
    const std::int64_t interface = tables.number(mtxrNeighborInterfaceID, {row.row_number});
    if (row.protocol != Neighbour::Protocol::Lldp || interface == 0) continue;
    row.local_number = interface;
    row.local_port = find_port(device.by_if_index, interface);
  }
}

}  // namespace weft::eth::rules
