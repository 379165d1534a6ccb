#include "sim/snmp/bridging.hpp"

#include <algorithm>

namespace weft::snmp {
namespace {

/// Flips a bit of the first switch's address to give the one under which a pair runs LACP and spanning tree.
constexpr std::uint64_t pair_address_bit = 0x0800'0000'0000;

void absorb(EthernetDevice& first, EthernetDevice& second) {
  first.ports.insert(first.ports.end(), second.ports.begin(), second.ports.end());
  second.ports.clear();
  first.bridge_mac = MacAddress{raw(first.bridge_mac) ^ pair_address_bit};
  first.bridge_priority = std::min(first.bridge_priority, second.bridge_priority);
  first.vlan_priorities.merge(second.vlan_priorities);
  first.gateway = first.gateway || second.gateway;
}

}  // namespace

Bridging::Bridging(const EthernetNetwork& cabled)
    : cabled_(cabled), peers_(mlag_peers(cabled)), network_(merged()), segments_(network_) {}

EthernetNetwork Bridging::merged() {
  EthernetNetwork result{.devices = cabled_.devices, .per_vlan_trees = cabled_.per_vlan_trees};
  for (const EthernetLink& link : cabled_.links) {
    if (peers_[link.a.device] == link.b.device && cabled_.port(link.a).mode == PortMode::Switched &&
        cabled_.port(link.b).mode == PortMode::Switched) {
      for (const EthernetPortRef end : {link.a, link.b}) peer_ports_.emplace(end.device, end.port);
    }
    if (!in_peer_link(link.a)) result.links.push_back({bridge_port(link.a), bridge_port(link.b)});
  }
  for (const EthernetDeviceId id : result.devices.ids()) {
    if (bridge(id) != id) absorb(result.devices[bridge(id)], result.devices[id]);
  }
  return result;
}

EthernetPortRef Bridging::bridge_port(EthernetPortRef cabled) const {
  const EthernetDeviceId first = bridge(cabled.device);
  if (first == cabled.device) return cabled;
  return {first, static_cast<std::uint32_t>(cabled_.devices[first].ports.size() + cabled.port)};
}

std::uint32_t Bridging::own_port(EthernetDeviceId id, std::uint32_t bridge_port) const {
  const EthernetDevice& device = cabled_.devices[id];
  const EthernetPortRef first = this->bridge_port({id, 0});
  if (bridge_port >= first.port && bridge_port - first.port < device.ports.size())
    return bridge_port - first.port;
  const std::uint16_t aggregate = network_.port({first.device, bridge_port}).aggregate;
  for (std::uint32_t port = 0; aggregate != 0 && port < device.ports.size(); ++port) {
    if (device.ports[port].aggregate == aggregate && device.bridges(device.ports[port]) &&
        segments_.peer({first.device, first.port + port}))
      return port;
  }
  return peer_port(id);
}

bool Bridging::in_peer_link(EthernetPortRef cabled) const {
  const auto first = peer_ports_.find(cabled.device);
  if (first == peer_ports_.end()) return false;
  const std::uint16_t aggregate = cabled_.port(cabled).aggregate;
  return cabled.port == first->second ||
         (aggregate != 0 && aggregate == cabled_.port({cabled.device, first->second}).aggregate);
}

bool Bridging::spans_pair(EthernetPortRef cabled) const {
  const EthernetPort& own = cabled_.port(cabled);
  const auto peer = peers_[cabled.device];
  if (!peer || own.aggregate == 0 || own.mode != PortMode::Switched || in_peer_link(cabled)) return false;
  return std::ranges::any_of(cabled_.devices[*peer].ports, [&](const EthernetPort& port) {
    return port.aggregate == own.aggregate && port.mode == own.mode;
  });
}

}  // namespace weft::snmp
