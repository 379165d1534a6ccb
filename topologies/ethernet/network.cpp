#include "topologies/ethernet/network.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "support/disjoint_sets.hpp"
#include "support/error.hpp"

namespace weft {
namespace {

[[noreturn]] void refuse(const EthernetDevice& device, std::string_view fault) {
  throw InputError(fmt::format("Ethernet device '{}' {}", device.name, fault));
}

void check_vlan(const EthernetDevice& device, VlanId vlan) {
  if (raw(vlan) == 0 || raw(vlan) > max_vlan) {
    refuse(device, fmt::format("uses VLAN {}; VLANs run from 1 to {}", raw(vlan), max_vlan));
  }
}

void check_mac(const EthernetDevice& device, MacAddress mac) {
  if (!is_station_mac(mac))
    refuse(device, fmt::format("needs a unicast MAC address, not {}", to_string(mac)));
}

void check_ports(const EthernetDevice& device) {
  if (device.ports.empty() || device.ports.size() > max_ethernet_ports) {
    refuse(device, fmt::format("has {} ports; it needs 1 to {}", device.ports.size(), max_ethernet_ports));
  }
  for (const EthernetPort& port : device.ports) {
    if (port.name.empty()) refuse(device, "has a port without a name");
    if (device.kind != EthernetDeviceKind::UnmanagedSwitch) check_mac(device, port.mac);
    if (!device.bridges(port) && (port.untagged_vlan != default_vlan || !port.tagged_vlans.empty()))
      refuse(device,
             fmt::format("has VLANs on '{}', which is no switched port of a managed switch", port.name));
    if (!device.is_managed_switch() && (port.mode != PortMode::Switched || port.unit != 1))
      refuse(device, "is not a managed switch, so its ports have no mode and no unit");
    if (port.aggregate != 0 &&
        (device.kind == EthernetDeviceKind::UnmanagedSwitch || port.mode == PortMode::Stacking))
      refuse(device, fmt::format("cannot have '{}' in an aggregate", port.name));
    if (device.is_switch() && port.mode != PortMode::Routed && port.ip != no_ip)
      refuse(device, "is a switch, so its ports have no IP address unless they are routed");
    check_vlan(device, port.untagged_vlan);
    for (const VlanId vlan : port.tagged_vlans) check_vlan(device, vlan);
  }
  if (device.ports.size() == 1) return;
  std::vector<std::string_view> names;
  for (const EthernetPort& port : device.ports) names.emplace_back(port.name);
  std::sort(names.begin(), names.end());
  if (const auto twice = std::adjacent_find(names.begin(), names.end()); twice != names.end()) {
    refuse(device, fmt::format("has two ports called '{}'", *twice));
  }
}

void check_device(const EthernetDevice& device) {
  if (device.name.empty()) throw InputError("an Ethernet device has no name");
  check_ports(device);
  if (device.kind == EthernetDeviceKind::UnmanagedSwitch && (device.has_agent || device.runs_lldp)) {
    refuse(device, "is unmanaged, so it has no agent and no LLDP");
  }
  if (device.has_agent && device.address() == no_ip) refuse(device, "has an agent but no IP address");
  if (!device.is_host() && (device.bmc || !device.adapters.empty())) {
    refuse(device, "is not a host, so it has no BMC and no InfiniBand adapters");
  }
  if (device.is_managed_switch()) check_mac(device, device.bridge_mac);
  if (!device.is_managed_switch() && (!device.mlag.empty() || !device.vlan_priorities.empty()))
    refuse(device, "is not a managed switch, so it has no MLAG peer and no VLAN priorities");
  for (const auto& entry : device.vlan_priorities) check_vlan(device, entry.first);
  check_vlan(device, device.management_vlan);
  if (device.bmc) check_mac(device, device.bmc->mac);
  if (device.bmc && device.bmc->tag) check_vlan(device, *device.bmc->tag);
}

/// A device may repeat a value of its own, but two devices share none.
template <class Value>
void check_owners(const EthernetNetwork& network, std::vector<std::pair<Value, EthernetDeviceId>> claims,
                  std::string_view what) {
  std::stable_sort(claims.begin(), claims.end());
  for (std::size_t i = 1; i < claims.size(); ++i) {
    const auto& [value, owner] = claims[i];
    if (value != Value{} && value == claims[i - 1].first && owner != claims[i - 1].second) {
      refuse(network.devices[owner], fmt::format("has the {} {} of '{}'", what, to_string(value),
                                                 network.devices[claims[i - 1].second].name));
    }
  }
}

void check_uniqueness(const EthernetNetwork& network) {
  std::vector<std::string_view> names;
  std::vector<std::pair<MacAddress, EthernetDeviceId>> macs;
  std::vector<std::pair<Ipv4Address, EthernetDeviceId>> ips;
  std::vector<std::pair<Guid, EthernetDeviceId>> adapters;
  for (const EthernetDeviceId id : network.devices.ids()) {
    const EthernetDevice& device = network.devices[id];
    const auto claim = [&](MacAddress mac, Ipv4Address ip) {
      if (mac != no_mac) macs.emplace_back(mac, id);
      if (ip != no_ip) ips.emplace_back(ip, id);
    };
    names.emplace_back(device.name);
    claim(device.bridge_mac, device.management_ip);
    for (const EthernetPort& port : device.ports) claim(port.mac, port.ip);
    if (device.bmc) claim(device.bmc->mac, device.bmc->ip);
    for (const Guid guid : device.adapters) adapters.emplace_back(guid, id);
  }
  std::stable_sort(names.begin(), names.end());
  if (const auto twice = std::adjacent_find(names.begin(), names.end()); twice != names.end()) {
    throw InputError(fmt::format("two Ethernet devices are called '{}'", *twice));
  }
  check_owners(network, std::move(macs), "MAC address");
  check_owners(network, std::move(ips), "IP address");
  check_owners(network, std::move(adapters), "InfiniBand adapter");
}

void check_link_ends(const EthernetNetwork& network) {
  IdVector<EthernetDeviceId, std::size_t> first_port{0};
  for (const EthernetDevice& device : network.devices) {
    first_port.push_back(first_port.back() + device.ports.size());
  }
  std::vector<bool> cabled(first_port.back());
  for (const EthernetLink& link : network.links) {
    for (const EthernetPortRef end : {link.a, link.b}) {
      if (raw(end.device) >= network.devices.size()) {
        throw InputError("an Ethernet link ends at a device that does not exist");
      }
      const EthernetDevice& device = network.devices[end.device];
      if (end.port >= device.ports.size()) refuse(device, "has a link on a port that does not exist");
      if (cabled[first_port[end.device] + end.port]) {
        refuse(device, fmt::format("has two links on port '{}'", network.port(end).name));
      }
      cabled[first_port[end.device] + end.port] = true;
    }
  }
}

void check_aggregates(const EthernetNetwork& network) {
  using Aggregate = std::tuple<EthernetDeviceId, std::uint16_t, PortMode>;
  const auto peers = mlag_peers(network);
  const auto aggregate_at = [&](EthernetPortRef at) {
    const EthernetPort& port = network.port(at);
    if (port.aggregate == 0) return Aggregate{};
    const auto peer = port.mode == PortMode::Switched ? peers[at.device] : std::nullopt;
    return Aggregate{std::min(at.device, peer.value_or(at.device)), port.aggregate, port.mode};
  };
  std::map<Aggregate, Aggregate> partners;
  std::map<std::pair<EthernetDeviceId, std::uint16_t>, PortMode> modes;
  const auto check = [&](EthernetPortRef near, EthernetPortRef far) {
    const EthernetDevice& device = network.devices[near.device];
    const EthernetPort& port = network.port(near);
    if (port.aggregate == 0) return;
    if (modes.emplace(std::pair(near.device, port.aggregate), port.mode).first->second != port.mode)
      refuse(device, fmt::format("has both routed and switched ports in aggregate {}", port.aggregate));
    if ((network.port(far).aggregate == 0 && !device.is_host()) || near.device == far.device ||
        partners.emplace(aggregate_at(near), aggregate_at(far)).first->second != aggregate_at(far)) {
      refuse(device, fmt::format("has aggregate {}, which must face one aggregate of another device or of "
                                 "an MLAG pair",
                                 port.aggregate));
    }
  };
  for (const EthernetLink& link : network.links) {
    check(link.a, link.b);
    check(link.b, link.a);
  }
}

void check_pairs_and_stacks(const EthernetNetwork& network) {
  const auto peers = mlag_peers(network);
  std::set<EthernetDeviceId> with_peer_link;
  for (const EthernetLink& link : network.links) {
    const EthernetPort& a = network.port(link.a);
    const EthernetPort& b = network.port(link.b);
    if (peers[link.a.device] == link.b.device && a.mode == PortMode::Switched && b.mode == a.mode)
      with_peer_link.insert({link.a.device, link.b.device});
    if ((a.mode == PortMode::Stacking || b.mode == PortMode::Stacking) &&
        (a.mode != b.mode || link.a.device != link.b.device || a.unit == b.unit)) {
      refuse(network.devices[(a.mode == PortMode::Stacking ? link.a : link.b).device],
             "has a stacking port that does not face a stacking port of another of its units");
    }
  }
  for (const EthernetDeviceId id : network.devices.ids()) {
    if (peers[id] && !with_peer_link.contains(id))
      refuse(network.devices[id], "has no switched link to its MLAG peer");
  }
}

void check_unmanaged_loops(const EthernetNetwork& network) {
  DisjointSets groups(network.devices.size());
  for (const EthernetLink& link : network.links) {
    if (network.devices[link.a.device].kind != EthernetDeviceKind::UnmanagedSwitch ||
        network.devices[link.b.device].kind != EthernetDeviceKind::UnmanagedSwitch) {
      continue;
    }
    if (!groups.join(raw(link.a.device), raw(link.b.device))) {
      refuse(network.devices[link.a.device], "is in a loop of unmanaged switches, which nothing blocks");
    }
  }
}

}  // namespace

IdVector<EthernetDeviceId, std::optional<EthernetDeviceId>> mlag_peers(const EthernetNetwork& network) {
  IdVector<EthernetDeviceId, std::optional<EthernetDeviceId>> peers(network.devices.size());
  std::map<std::string_view, EthernetDeviceId> first_of_pair;
  for (const EthernetDeviceId id : network.devices.ids()) {
    const EthernetDevice& device = network.devices[id];
    if (device.mlag.empty()) continue;
    const EthernetDeviceId first = first_of_pair.emplace(device.mlag, id).first->second;
    if (first == id) continue;
    if (peers[first]) refuse(device, fmt::format("is a third switch in the MLAG pair '{}'", device.mlag));
    peers[first] = id;
    peers[id] = first;
  }
  return peers;
}

void validate(const EthernetNetwork& network) {
  for (const EthernetDevice& device : network.devices) check_device(device);
  check_uniqueness(network);
  check_link_ends(network);
  check_pairs_and_stacks(network);
  check_aggregates(network);
  check_unmanaged_loops(network);
}

}  // namespace weft
