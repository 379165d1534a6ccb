#include <algorithm>
#include <set>
#include <tuple>

#include "discovery/ethernet/device.hpp"

namespace weft::eth {
namespace {

using namespace snmp;
using enum Column;

constexpr int invalid_arp_entry = 2;

bool is_virtual(int type) {
  using namespace if_type;
  constexpr int types[] = {other,   loopback, other_virtual, multiplexor, tunnel,
                           l2_vlan, l3_vlan,  mpls_tunnel,   aggregate,   bridge};
  return std::ranges::count(types, type) != 0;
}

void read_interfaces(const Tables& tables, Device& device) {
  std::set<std::uint32_t> numbers;
  for (const Column column : {ifDescr, ifType, ifName}) {
    for (const Row& row : tables[column]) {
      if (row.index.size() == 1) numbers.insert(row.index[0]);
    }
  }
  std::map<std::string, unsigned> uses;
  for (const std::uint32_t number : numbers) {
    const Oid index{number};
    Port port{.name = tables.text(ifName, index),
              .description = tables.text(ifDescr, index),
              .alias = tables.text(ifAlias, index),
              .mac = mac_in(tables.text(ifPhysAddress, index)),
              .if_index = number,
              .type = static_cast<int>(tables.number(ifType, index))};
    const std::int64_t state = tables.number(ifOperStatus, index, 1);
    port.up = tables.number(ifAdminStatus, index, 1) != 2 && state != 2 && state != 6 && state != 7;
    port.physical = !is_virtual(port.type);
    if (port.name.empty()) port.name = port.description;
    ++uses[port.name];
    device.by_if_index[number] = device.add_port(std::move(port));
  }
  device.has_if_mib = !numbers.empty();
  for (Port& port : device.ports) {
    if (port.name.empty()) {
      port.name = std::to_string(port.if_index);
    } else if (uses[port.name] > 1 && port.physical) {
      port.name += fmt::format(" #{}", port.if_index);
    }
  }
}

/// Without IF-MIB, the bridge port table is the only list of interfaces.
void read_bridge_ports(const Tables& tables, Device& device) {
  for (const Row& row : tables[dot1dBasePortIfIndex]) {
    if (row.index.size() != 1) continue;
    if (!device.has_if_mib && row.value.number > 0 && !device.by_if_index.contains(row.value.number)) {
      device.by_if_index[row.value.number] =
          device.add_port({.name = fmt::format("bridge port {}", row.index[0]),
                           .if_index = static_cast<std::uint32_t>(row.value.number),
                           .bundle = true,
                           .unnamed = true});
    }
    if (const auto port = find_port(device.by_if_index, row.value.number))
      device.by_bridge_port[row.index[0]] = *port;
  }
}

/// The four arcs from `first` on, which must end the index.
std::optional<Ipv4Address> address_in(const Oid& index, std::size_t first) {
  const auto bytes = index.size() == first + 4 ? bytes_in(index, first, 4) : std::nullopt;
  if (!bytes) return std::nullopt;
  return Ipv4Address{static_cast<std::uint32_t>(from_big_endian(*bytes))};
}

void read_addresses(const Tables& tables, Device& device) {
  std::set<Ipv4Address> own;
  for (const auto& [column, first] : {std::pair(ipAdEntIfIndex, 0), std::pair(ipAddressIfIndex, 2)}) {
    for (const Row& row : tables[column]) {
      const auto ip = address_in(row.index, first);
      if (!ip) continue;
      own.insert(*ip);
      if (const auto port = find_port(device.by_if_index, row.value.number))
        device.ports[*port].routed = true;
    }
  }
  device.addresses.assign(own.begin(), own.end());
  for (const Ipv4Address ip : own) {
    const std::string mask = tables.text(ipAdEntNetMask, arcs_of(bytes_of(ip)));
    const auto bits = static_cast<std::uint32_t>(mask.size() == 4 ? from_big_endian(mask) : 0xffffff00);
    device.subnets.push_back(Ipv4Address{raw(ip) & bits});
  }
  for (const auto& [column, type, first] : {std::tuple(ipNetToMediaPhysAddress, ipNetToMediaType, 1),
                                            std::tuple(ipNetToPhysicalPhysAddress, ipNetToPhysicalType, 3)}) {
    for (const Row& row : tables[column]) {
      const auto ip = address_in(row.index, first);
      const MacAddress mac = mac_in(row.value.bytes);
      if (ip && is_station_mac(mac) && tables.number(type, row.index) != invalid_arp_entry)
        device.arp.emplace_back(mac, *ip);
    }
  }
}

/// Hosts claim the network layer too. Where ipForwarding is missing, a router shows by offering no
/// applications, or by running CDP.
bool forwards_packets(const Tables& tables) {
  constexpr int network_layer = 4, applications = 64;
  const std::int64_t services = tables.number(sysServices);
  const bool likely = (services & applications) == 0 || !tables[cdpCacheDeviceId].empty();
  return (services & network_layer) != 0 && tables.number(ipForwarding, {0}, likely ? 1 : 2) == 1;
}

}  // namespace

Device read_device(const Tables& tables) {
  Device device{.system_name = tables.text(sysName),
                .description = tables.text(sysDescr),
                .other_names = {tables.text(lldpLocSysName), tables.text(cdpGlobalDeviceId)},
                .chassis = tables.lldp_id(lldpLocChassisIdSubtype, lldpLocChassisId),
                .bridge_mac = mac_in(tables.text(dot1dBaseBridgeAddress))};
  std::erase(device.other_names, "");
  read_interfaces(tables, device);
  read_bridge_ports(tables, device);
  read_addresses(tables, device);
  device.routes = forwards_packets(tables);
  device.has_bridge_port_table = !device.by_bridge_port.empty();
  device.has_vlan_contexts = !tables[vtpVlanState].empty();
  return device;
}

void finish_device(const Tables& tables, Device& device) {
  read_spanning_trees(tables, device);
  for (PortIndex index = 0; index < device.ports.size(); ++index) {
    const Port& port = device.ports[index];
    Port& top = device.ports[device.logical(index)];
    top.bundle = top.bundle || port.type == if_type::aggregate || port.type == if_type::multiplexor ||
                 (port.physical && port.aggregate && top.name != port.name + ".0");
  }
  Numbering unnamed;
  for (Sighting& sighting : device.sightings) {
    if (!sighting.port) sighting.port = find_port(device.by_bridge_port, sighting.number);
    if (!sighting.port) sighting.port = find_port(unnamed, sighting.number);
    if (!sighting.port) {
      sighting.port = unnamed[sighting.number] =
          device.add_port({.name = fmt::format("bridge port {}", sighting.number),
                           .physical = false,
                           .bundle = true,
                           .unnamed = true});
    }
    sighting.port = device.logical(*sighting.port);
    device.ports[*sighting.port].bridged = device.ports[*sighting.port].has_learned = true;
  }
  for (const auto& entry : device.by_bridge_port) device.ports[device.logical(entry.second)].bridged = true;

  // A row of the dot1d table adds nothing to one with a VLAN.
  std::vector<Sighting>& rows = device.sightings;
  std::sort(rows.begin(), rows.end(), [](const Sighting& a, const Sighting& b) {
    return std::tie(a.mac, *a.port, b.vlan) < std::tie(b.mac, *b.port, a.vlan);
  });
  const auto repeats = [](const Sighting& a, const Sighting& b) {
    return a.mac == b.mac && a.port == b.port && (a.vlan == b.vlan || b.vlan == 0);
  };
  rows.erase(std::unique(rows.begin(), rows.end(), repeats), rows.end());
  rows.shrink_to_fit();
}

}  // namespace weft::eth
