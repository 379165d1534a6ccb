// Rules that read neighbour tables.

#include "discovery/ethernet/rule.hpp"

namespace weft::eth::rules {

using namespace snmp;
using enum Column;

namespace {

void add_address(Neighbour& neighbour, std::string_view bytes) {
  if (bytes.size() == 4)
    neighbour.addresses.push_back(Ipv4Address{static_cast<std::uint32_t>(from_big_endian(bytes))});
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
        .is_router =
            (capabilities & (lldp_capability::router | lldp_capability::station)) == lldp_capability::router,
        .row_number = index[2],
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
    Neighbour neighbour{.protocol = Neighbour::Protocol::Cdp,
                        .local_number = row.index[0],
                        .port_id = {port_subtype::name, tables.text(cdpCacheDevicePort, row.index)},
                        .name = row.value.bytes,
                        .is_switch = (capabilities & cdp_capability::bridge) != 0 &&
                                     (capabilities & cdp_capability::telephone) == 0,
                        .is_router = (capabilities & cdp_capability::router) != 0,
                        .local_port = find_port(device.by_if_index, row.index[0])};
    add_address(neighbour, tables.text(cdpCacheAddress, row.index));
    device.neighbours.push_back(std::move(neighbour));
  }
}

void private_neighbours(const Tables& tables, Device& device) {
  if (!tables[lldpRemChassisId].empty()) return;
  for (const Row& row : tables[mtxrNeighborMacAddress]) {
    const std::int64_t interface = tables.number(mtxrNeighborInterfaceID, row.index);
    Neighbour neighbour{.protocol = Neighbour::Protocol::Private,
                        .local_number = static_cast<std::uint32_t>(interface),
                        .port_id = {port_subtype::mac, row.value.bytes},
                        .name = tables.text(mtxrNeighborIdentity, row.index),
                        .local_port = find_port(device.by_if_index, interface)};
    add_address(neighbour, tables.text(mtxrNeighborIpAddress, row.index));
    device.neighbours.push_back(std::move(neighbour));
  }
}

}  // namespace weft::eth::rules
