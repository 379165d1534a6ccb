#include "discovery/ethernet/bridged_problem.hpp"

#include <algorithm>

#include "support/disjoint_sets.hpp"

namespace weft::eth {
namespace {

/// A list of VLANs is trusted only if it explains every forwarding row.
bool may_carry(const Device& device, std::uint16_t vlan) {
  const auto is_explained = [&](const Sighting& row) { return vlan_of(device, row) != 0; };
  return device.mlag_peer || device.vlans.empty() || device.vlans.contains(vlan) ||
         !std::ranges::all_of(device.sightings, is_explained);
}

}  // namespace

BridgedProblem::BridgedProblem(const Findings& findings, const Meanings& meanings,
                               std::span<const DeviceId> bridges, std::optional<std::uint16_t> vlan)
    : findings_(findings), meanings_(meanings), vlan_(vlan) {
  for (const DeviceId id : bridges) {
    if (findings.first_of_pair(id) == id && (!vlan || may_carry(findings.devices[id], *vlan)))
      bridges_.push_back(id);
  }
  for (Address number = 0; number < bridges_.size(); ++number) add_switch(number);
  add_known_segments();
}

std::optional<Address> BridgedProblem::number_of(DeviceId id) const {
  const DeviceId first = findings_.first_of_pair(id);
  const auto found = std::ranges::lower_bound(bridges_, first);
  return found != bridges_.end() && *found == first ? std::optional<Address>(found - bridges_.begin())
                                                    : std::nullopt;
}

/// Nothing for a peer link or, where that is not known, for a port that could be it.
std::optional<SwitchPort> BridgedProblem::switch_port(PortId logical) const {
  const auto number = number_of(logical.device);
  const Device& device = findings_.devices[logical.device];
  const std::vector<PortId> halves = findings_.halves_of(logical);
  if (!number ||
      (device.mlag_peer && halves.size() == 1 && device.peer_link.value_or(logical.port) == logical.port))
    return std::nullopt;
  const PortId first = std::ranges::min(halves);
  const std::uint32_t before =
      first.device == bridges_[*number] ? 0 : findings_.devices[bridges_[*number]].ports.size();
  return SwitchPort{*number, before + first.port};
}

PortId BridgedProblem::port_of(SwitchPort at) const {
  const Device& first = findings_.devices[bridges_[at.bridge]];
  if (at.port < first.ports.size()) return {bridges_[at.bridge], at.port};
  return {first.mlag_peer.value(), static_cast<PortIndex>(at.port - first.ports.size())};
}

/// A row that tells no VLAN is in the one that other switches give for its station.
bool BridgedProblem::counts(const Device& device, const Sighting& sighting) const {
  const Meaning& meaning = meanings_.at(sighting.mac);
  const std::uint16_t own = vlan_of(device, sighting);
  return meaning.usable &&
         (!vlan_ || own == *vlan_ || (own == 0 && !meaning.bridge && meaning.vlan == vlan_));
}

void BridgedProblem::add_switch(Address number) {
  const Device& first = findings_.devices[bridges_[number]];
  std::map<Address, std::optional<std::uint32_t>> ports;
  for (const DeviceId id : std::set{bridges_[number], first.mlag_peer.value_or(bridges_[number])}) {
    for (const Sighting& sighting : findings_.devices[id].sightings) {
      const auto at = switch_port({id, *sighting.port});
      if (!at || !counts(findings_.devices[id], sighting)) continue;
      learning_.insert({id, *sighting.port});
      std::optional<Address> address;
      if (const auto owner = meanings_.at(sighting.mac).bridge) {
        address = number_of(*owner);
        if (sighting.mac == findings_.devices[*owner].bridge_mac)
          hearing_a_bridge_.insert({id, *sighting.port});
      } else {
        const auto [entry, fresh] =
            station_numbers_.emplace(sighting.mac, bridges_.size() + stations_.size());
        if (fresh) stations_.push_back(sighting.mac);
        address = entry->second;
      }
      // A station on two ports of one switch is left to the rule roaming-addresses.
      const bool twice = address && ports.emplace(*address, at->port).first->second != at->port;
      if (twice && (first.mlag_peer || !is_station(*address))) ports[*address].reset();
    }
  }
  TreeProblem::Switch& bridge = problem_.switches.emplace_back();
  for (const auto& [address, port] : ports) {
    if (port) bridge.learned.emplace_back(address, *port);
  }
  const auto is_live = [](const Port& port) {
    return port.up && (port.physical || port.unnamed) && !port.passenger;
  };
  if (first.has_if_mib && !first.mlag_peer) bridge.live_ports = std::ranges::count_if(first.ports, is_live);
}

bool BridgedProblem::forwards(PortId port) const {
  const Port& own = findings_.port(port);
  if (learning_.contains(port)) return true;
  if (!vlan_) return own.tree == Port::Tree::Forwarding;
  if (own.vlan_trees.empty()) return *vlan_ == raw(default_vlan) && own.tree == Port::Tree::Forwarding;
  const auto state = own.vlan_trees.find(*vlan_);
  return state != own.vlan_trees.end() && state->second == Port::Tree::Forwarding;
}

/// The links found so far, between logical ports that are seen to forward.
void BridgedProblem::add_known_segments() {
  std::map<PortId, std::uint32_t> numbers;
  // A host's bond does not bridge its members.
  const auto key = [&](PortId end) {
    return number_of(end.device) ? std::ranges::min(findings_.halves_of(findings_.logical(end))) : end;
  };
  for (const Claim& claim : findings_.claims) {
    if (!number_of(claim.a.device) && !number_of(claim.b.device)) continue;
    for (const PortId end : {claim.a, claim.b}) numbers.emplace(key(end), numbers.size());
  }
  DisjointSets sets(numbers.size());
  for (const Claim& claim : findings_.claims) {
    const auto a = numbers.find(key(claim.a));
    const auto b = numbers.find(key(claim.b));
    if (a != numbers.end() && b != numbers.end()) sets.join(a->second, b->second);
  }
  std::map<std::uint32_t, std::vector<PortId>> groups;
  for (const auto& [port, number] : numbers) groups[sets.find(number)].push_back(port);
  for (const auto& group : groups) {
    // A bridge's frames that arrive over a cable have left by its other end.
    const auto hears_a_bridge = [&](PortId port) { return hearing_a_bridge_.contains(port); };
    const bool in_use =
        vlan_ && group.second.size() == 2 && std::ranges::any_of(group.second, hears_a_bridge);
    std::vector<SwitchPort> segment;
    for (const PortId port : group.second) {
      const auto at = switch_port(port);
      const auto is_open = [&](PortId half) {
        return forwards(half) ||
               (in_use && findings_.port(half).bridged &&
                (findings_.port(half).bundle || !findings_.devices[half.device].hides_members()));
      };
      if (at && std::ranges::any_of(findings_.halves_of(port), is_open)) segment.push_back(*at);
    }
    if (segment.size() > 1) problem_.known_segments.push_back(std::move(segment));
  }
}

}  // namespace weft::eth
