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
  for (Port& port : device.ports) {
    if (port.name.empty()) {
      port.name = std::to_string(port.if_index);
    } else if (uses[port.name] > 1 && port.physical) {
      port.name += fmt::format(" #{}", port.if_index);
    }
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
      if (const auto ip = address_in(row.index, first)) own.insert(*ip);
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

void read_spanning_tree(const Tables& tables, Device& device) {
  constexpr int learning = 4;
  for (const Row& row : tables[dot1dStpPortState]) {
    const auto found = row.index.size() == 1 ? find_port(device.by_bridge_port, row.index[0]) : std::nullopt;
    const std::int64_t state = row.value.number;
    const bool blocked = state >= stp_state::blocking && state <= learning;
    if (!found || (!blocked && state != stp_state::forwarding)) continue;
    Port& port = device.ports[*found];
    port.tree = blocked ? Port::Tree::Blocked : Port::Tree::Forwarding;
    const std::string bridge = tables.text(dot1dStpPortDesignatedBridge, row.index);
    const std::string number = tables.text(dot1dStpPortDesignatedPort, row.index);
    if (bridge.size() == 8) port.designated_bridge = mac_in(bridge.substr(2));
    if (number.size() == 2) port.designated_port = from_big_endian(number);
  }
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
  read_addresses(tables, device);
  for (const Row& row : tables[dot1dBasePortIfIndex]) {
    const auto port = find_port(device.by_if_index, row.value.number);
    if (port && row.index.size() == 1) device.by_bridge_port[row.index[0]] = *port;
  }
  return device;
}

void finish_device(const Tables& tables, Device& device) {
  read_spanning_tree(tables, device);
  Numbering unnamed;
  for (Sighting& sighting : device.sightings) {
    if (!sighting.port) sighting.port = find_port(device.by_bridge_port, sighting.number);
    if (!sighting.port) sighting.port = find_port(unnamed, sighting.number);
    if (!sighting.port) {
      sighting.port = unnamed[sighting.number] = device.add_port(
          {.name = fmt::format("bridge port {}", sighting.number), .physical = false, .unnamed = true});
    }
    sighting.port = device.logical(*sighting.port);
    device.ports[*sighting.port].bridged = true;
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
