#include "discovery/ethernet/bridged_networks.hpp"

#include <algorithm>

#include "support/disjoint_sets.hpp"

namespace weft::eth {
namespace {

bool is_routed_uplink(const Port& port) { return port.up && port.routed && (port.physical || port.bundle); }

Meaning meaning_of(const Findings& findings, const UniqueIndex<MacAddress>& owners, MacAddress mac) {
  const auto owner = owners.find(mac);
  if (!owner) return {.usable = !owners.is_claimed(mac)};
  const Device& device = findings.devices[*owner];
  if (!device.is_bridge()) return {};
  const auto port = mac == device.bridge_mac ? std::nullopt : device.port_with_mac(mac);
  if (!port) {
    // A routed port may send the bridge's address into the network from somewhere else.
    const auto sends_it = [&](const Port& at) { return at.mac == mac && is_routed_uplink(at); };
    return {owner, std::ranges::none_of(device.ports, sends_it)};
  }
  // A port outside the bridge is a station of its own, and a blocked one sends from beyond the tree.
  const Port& logical = device.ports[device.logical(*port)];
  if (!logical.bridged) return {.usable = logical.routed || !device.hides_members()};
  return {owner, logical.tree != Port::Tree::Blocked && !logical.routed};
}

void join_by_subnets(const Findings& findings, DisjointSets& sets) {
  std::map<Ipv4Address, std::vector<DeviceId>> subnets;
  for (const DeviceId id : findings.devices.ids()) {
    if (!findings.devices[id].is_bridge()) continue;
    for (const Ipv4Address subnet : findings.devices[id].subnets) subnets[subnet].push_back(id);
  }
  const auto routes_upwards = [&](DeviceId id) {
    return findings.devices[id].routes && std::ranges::any_of(findings.devices[id].ports, is_routed_uplink);
  };
  const auto shows_root = [&](DeviceId id) { return findings.devices[id].tree_root != no_mac; };
  for (const auto& entry : subnets) {
    const bool by_root =
        std::ranges::any_of(entry.second, routes_upwards) && std::ranges::all_of(entry.second, shows_root);
    std::map<MacAddress, DeviceId> first_under_root;
    for (const DeviceId id : entry.second)
      sets.join(
          raw(id),
          raw(first_under_root.emplace(by_root ? findings.devices[id].tree_root : no_mac, id).first->second));
  }
}

/// Whether its contexts show the tree of each VLAN, and each port is in one state in all of them.
bool trees_are_alike(const Device& device) {
  const auto is_steady = [](const Port& port) {
    return std::ranges::all_of(port.vlan_trees, [&](const auto& entry) { return entry.second == port.tree; });
  };
  const auto is_shown = [](const Port& port) { return !port.vlan_trees.empty(); };
  return std::ranges::any_of(device.ports, is_shown) && std::ranges::all_of(device.ports, is_steady);
}

}  // namespace

Meanings meanings_of(const Findings& findings) {
  const auto owners = findings.mac_owners();
  Meanings meanings;
  for (const Device& device : findings.devices) {
    for (const Sighting& sighting : device.sightings) {
      const auto [entry, fresh] = meanings.try_emplace(sighting.mac);
      Meaning& meaning = entry->second;
      if (fresh) meaning = meaning_of(findings, owners, sighting.mac);
      if (const std::uint16_t vlan = vlan_of(device, sighting); vlan != 0)
        meaning.vlan = meaning.vlan.value_or(vlan) == vlan ? vlan : 0;
    }
  }
  return meanings;
}

std::vector<std::vector<DeviceId>> bridged_networks(const Findings& findings, const Meanings& meanings) {
  DisjointSets sets(findings.devices.size());
  join_by_subnets(findings, sets);
  std::unordered_map<MacAddress, DeviceId> first_to_learn;
  std::map<MacAddress, DeviceId> first_under_root;
  for (const DeviceId id : findings.devices.ids()) {
    const Device& device = findings.devices[id];
    if (device.mlag_peer) sets.join(raw(id), raw(*device.mlag_peer));
    if (device.tree_root != no_mac)
      sets.join(raw(id), raw(first_under_root.emplace(device.tree_root, id).first->second));
    for (const Sighting& sighting : device.sightings) {
      const auto owner = meanings.at(sighting.mac).bridge;
      sets.join(raw(id), raw(owner ? *owner : first_to_learn.emplace(sighting.mac, id).first->second));
    }
  }
  const auto may_bridge = [&](PortId at) {
    const Port& port = findings.port(findings.logical(at));
    return findings.devices[at.device].is_bridge() && (port.bridged || !port.routed);
  };
  for (const Claim& claim : findings.claims) {
    if (may_bridge(claim.a) && may_bridge(claim.b)) sets.join(raw(claim.a.device), raw(claim.b.device));
  }
  std::map<std::uint32_t, std::vector<DeviceId>> by_set;
  for (const DeviceId id : findings.devices.ids()) {
    if (findings.devices[id].is_bridge()) by_set[sets.find(raw(id))].push_back(id);
  }
  std::vector<std::vector<DeviceId>> networks;
  networks.reserve(by_set.size());
  for (auto& entry : by_set) networks.push_back(std::move(entry.second));
  return networks;
}

std::uint16_t vlan_of(const Device& device, const Sighting& sighting) {
  return sighting.vlan == 0 && !sighting.database && device.has_vlan_contexts ? raw(default_vlan)
                                                                              : sighting.vlan;
}

bool follows_one_tree(const Findings& findings, std::span<const DeviceId> bridges) {
  const auto all = [&](const std::function<bool(const Device&)>& holds) {
    return std::ranges::all_of(bridges, [&](DeviceId id) { return holds(findings.devices[id]); });
  };
  const auto only_in_vlan_1 = [](const Device& device) {
    return std::ranges::all_of(
        device.sightings, [&](const Sighting& row) { return vlan_of(device, row) == raw(default_vlan); });
  };
  return all([](const Device& device) { return !device.per_vlan_trees; }) || bridges.size() == 1 ||
         all(only_in_vlan_1) || all(trees_are_alike);
}

}  // namespace weft::eth
