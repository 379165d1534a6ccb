// Rules that read neighbour tables, and drop their redundant rows.
#include <algorithm>

#include "discovery/ethernet/rule.hpp"

namespace weft::eth::rules {

using namespace snmp;
using enum Column;

namespace {

using Protocol = Neighbour::Protocol;

void add_address(Neighbour& neighbour, std::string_view bytes) {
  if (bytes.size() == 4)
    neighbour.addresses.push_back(Ipv4Address{static_cast<std::uint32_t>(from_big_endian(bytes))});
}

/// Drops the CDP rows for which `unwanted` holds, given the LLDP rows of the same port.
void drop_cdp_rows(Device& device,
                   const std::function<bool(const Neighbour&, const std::vector<Neighbour>&)>& unwanted) {
  std::map<std::optional<PortIndex>, std::vector<Neighbour>> lldp_rows;
  for (const Neighbour& row : device.neighbours) {
    if (row.protocol == Protocol::Lldp && row.local_port) lldp_rows[row.local_port].push_back(row);
  }
  std::erase_if(device.neighbours, [&](const Neighbour& row) {
    return row.protocol == Protocol::Cdp && unwanted(row, lldp_rows[row.local_port]);
  });
}

}  // namespace

void lldp(const Tables& tables, Device& device) {
  std::multimap<Oid, std::string> addresses;
  for (const Column column : table_of(lldpRemManAddrIfSubtype)) {
    for (const Row& row : tables[column]) {
      if (row.index.size() != 9 || row.index[3] != 1) continue;
      addresses.emplace(Oid(row.index.begin(), row.index.begin() + 3),
                        bytes_in(row.index, 5, 4).value_or(""));
    }
    if (!addresses.empty()) break;
  }
  std::set<Oid> indexes;
  for (const Column column : {lldpRemChassisId, lldpRemSysName}) {
    for (const Row& row : tables[column]) {
      if (row.index.size() == 3) indexes.insert(row.index);
    }
  }
  for (const Oid& index : indexes) {
    const unsigned capabilities = from_big_endian(tables.text(lldpRemSysCapEnabled, index).substr(0, 1));
    Neighbour neighbour{
        .local_number = index[1],
        .chassis = tables.lldp_id(lldpRemChassisIdSubtype, lldpRemChassisId, index),
        .port_id = tables.lldp_id(lldpRemPortIdSubtype, lldpRemPortId, index),
        .port_description = tables.text(lldpRemPortDesc, index),
        .name = tables.text(lldpRemSysName, index),
        .is_switch = (capabilities & (lldp_capability::bridge | lldp_capability::telephone |
                                      lldp_capability::access_point)) == lldp_capability::bridge,
        .local_port = find_port(device.by_lldp_port, index[1])};
    for (auto [at, end] = addresses.equal_range(index); at != end; ++at) add_address(neighbour, at->second);
    if (neighbour.chassis.subtype == chassis_subtype::network_address &&
        neighbour.chassis.bytes.starts_with('\1')) {
      add_address(neighbour, neighbour.chassis.bytes.substr(1));
    }
    device.neighbours.push_back(std::move(neighbour));
  }
}

void cdp(const Tables& tables, Device& device) {
  for (const Row& row : tables[cdpCacheDeviceId]) {
    const auto capabilities = from_big_endian(tables.text(cdpCacheCapabilities, row.index));
    Neighbour neighbour{.protocol = Protocol::Cdp,
                        .local_number = row.index[0],
                        .port_id = {port_subtype::name, tables.text(cdpCacheDevicePort, row.index)},
                        .name = row.value.bytes,
                        .is_switch = (capabilities & cdp_capability::bridge) != 0 &&
                                     (capabilities & cdp_capability::telephone) == 0,
                        .local_port = find_port(device.by_if_index, row.index[0])};
    add_address(neighbour, tables.text(cdpCacheAddress, row.index));
    device.neighbours.push_back(std::move(neighbour));
  }
}

void private_neighbours(const Tables& tables, Device& device) {
  if (!tables[lldpRemChassisId].empty()) return;
  for (const Row& row : tables[mtxrNeighborMacAddress]) {
    const std::int64_t interface = tables.number(mtxrNeighborInterfaceID, row.index);
    Neighbour neighbour{.protocol = Protocol::Private,
                        .local_number = static_cast<std::uint32_t>(interface),
                        .port_id = {port_subtype::mac, row.value.bytes},
                        .name = tables.text(mtxrNeighborIdentity, row.index),
                        .local_port = find_port(device.by_if_index, interface)};
    add_address(neighbour, tables.text(mtxrNeighborIpAddress, row.index));
    device.neighbours.push_back(std::move(neighbour));
  }
}

void cdp_copies(const Tables& /*tables*/, Device& device) {
  std::set<std::string> chassis_ids;
  for (const Neighbour& row : device.neighbours) {
    if (!row.chassis.bytes.empty() && row.chassis.bytes != row.name) chassis_ids.insert(row.chassis.bytes);
  }
  drop_cdp_rows(device, [&](const Neighbour& row, const std::vector<Neighbour>& /*beside*/) {
    const auto mac = parse_mac(row.name);
    return chassis_ids.contains(row.name) || (mac && chassis_ids.contains(bytes_of(*mac)));
  });
  // A copy whose original is gone still has a chassis ID for a name.
  for (Neighbour& row : device.neighbours) {
    if (row.protocol != Protocol::Cdp || row.name.size() != 6 || is_printable(row.name)) continue;
    row.chassis = {chassis_subtype::mac, row.name};
    row.name.clear();
  }
}

/// Switches of other makes pass CDP on like any multicast, but not LLDP.
void relayed_cdp(const Tables& /*tables*/, Device& device) {
  drop_cdp_rows(device, [](const Neighbour& row, const std::vector<Neighbour>& beside) {
    const auto is_same = [&](const Neighbour& other) {
      return short_name(other.name) == short_name(row.name);
    };
    return std::ranges::any_of(beside, &Neighbour::is_switch) && std::ranges::none_of(beside, is_same);
  });
}

}  // namespace weft::eth::rules
