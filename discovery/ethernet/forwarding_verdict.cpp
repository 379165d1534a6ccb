// Turns forwarding tables into problems for tree inference. Switches that share no address, link or subnet
// are taken to be in separate networks. All VLANs of one network are solved together, as one tree. Where they
// fit no tree (a spanning tree for each VLAN, aggregates across chassis), switches are linked VLAN by VLAN
// and hosts go to edge ports.
#include "discovery/ethernet/forwarding_verdict.hpp"

#include <algorithm>

#include "discovery/ethernet/tree_inference.hpp"
#include "support/disjoint_sets.hpp"

namespace weft::eth {
namespace {

/// What a MAC address shows of the tree: a bridge, a station, or nothing.
struct Meaning {
  std::optional<DeviceId> bridge;
  bool usable = true;
};
using Meanings = std::unordered_map<MacAddress, Meaning>;

Meaning meaning_of(const Findings& findings, const UniqueIndex<MacAddress>& owners, MacAddress mac) {
  const auto owner = owners.find(mac);
  if (!owner) return {.usable = !owners.is_claimed(mac)};
  const Device& device = findings.devices[*owner];
  if (!device.is_bridge()) return {};
  const auto port = mac == device.bridge_mac ? std::nullopt : device.port_with_mac(mac);
  if (!port) return {owner};
  // A port outside the bridge is a station of its own, and a blocked one sends from beyond the tree.
  const Port& logical = device.ports[device.logical(*port)];
  return {logical.bridged ? owner : std::nullopt, logical.tree != Port::Tree::Blocked};
}

class Network {
 public:
  Network(Findings& findings, const Meanings& meanings, std::vector<DeviceId> bridges)
      : findings_(findings), meanings_(meanings), bridges_(std::move(bridges)) {}

  void solve(ForwardingVerdict& verdict) {
    TreeProblem problem = problem_of(bridges_, std::nullopt);
    problem.known_segments = known_segments();
    if (const auto solution = solve_tree(problem)) {
      note_doubts(*solution);
      return add_branches(*solution, true, verdict);
    }
    std::map<std::uint16_t, std::vector<DeviceId>> bridges_by_vlan;
    for (const DeviceId id : bridges_) {
      for (const Sighting& sighting : findings_.devices[id].sightings) {
        std::vector<DeviceId>& members = bridges_by_vlan[sighting.vlan];
        if (members.empty() || members.back() != id) members.push_back(id);
      }
    }
    // A switch that does not tell VLANs apart could lie unseen in any of them.
    for (const auto& [vlan, members] : bridges_by_vlan) {
      const auto solution =
          bridges_by_vlan.contains(0) ? std::nullopt : solve_tree(problem_of(members, vlan));
      if (solution) add_branches(*solution, false, verdict);
    }
    place_on_edge_ports(verdict);
  }

 private:
  TreeProblem problem_of(const std::vector<DeviceId>& members, std::optional<std::uint16_t> vlan) {
    members_ = members;
    stations_.clear();
    std::unordered_map<MacAddress, Address> station_numbers;
    TreeProblem problem;
    for (const DeviceId id : members) {
      const Device& device = findings_.devices[id];
      std::map<Address, std::optional<PortIndex>> ports;
      for (const Sighting& sighting : device.sightings) {
        const Meaning& meaning = meanings_.at(sighting.mac);
        if (!meaning.usable || (vlan && sighting.vlan != *vlan)) continue;
        if (meaning.bridge) {
          const auto bridge = number_of(*meaning.bridge);
          if (bridge && ports.emplace(*bridge, sighting.port).first->second != sighting.port)
            ports[*bridge].reset();
          continue;
        }
        const auto [entry, fresh] = station_numbers.emplace(sighting.mac, members.size() + stations_.size());
        if (fresh) stations_.push_back(sighting.mac);
        ports.emplace(entry->second, sighting.port);
      }
      TreeProblem::Switch& bridge = problem.switches.emplace_back();
      for (const auto& [address, port] : ports) {
        if (port) bridge.learned.emplace_back(address, *port);
      }
      const auto is_live = [](const Port& port) {
        return port.up && (port.physical || port.unnamed) && !port.passenger;
      };
      if (!device.by_if_index.empty()) bridge.live_ports = std::ranges::count_if(device.ports, is_live);
    }
    return problem;
  }

  std::optional<Address> number_of(DeviceId id) const {
    const auto found = std::lower_bound(members_.begin(), members_.end(), id);
    return found != members_.end() && *found == id ? std::optional<Address>(found - members_.begin())
                                                   : std::nullopt;
  }
  PortId port_of(SwitchPort at) const { return {members_[at.bridge], at.port}; }

  /// The links found so far, between logical ports that are seen to forward.
  std::vector<std::vector<SwitchPort>> known_segments() const {
    std::map<PortId, std::uint32_t> numbers;
    for (const Claim& claim : findings_.claims) {
      if (!number_of(claim.a.device) && !number_of(claim.b.device)) continue;
      for (const PortId end : {claim.a, claim.b}) numbers.emplace(findings_.logical(end), numbers.size());
    }
    DisjointSets sets(numbers.size());
    for (const Claim& claim : findings_.claims) {
      const auto a = numbers.find(findings_.logical(claim.a));
      const auto b = numbers.find(findings_.logical(claim.b));
      if (a != numbers.end() && b != numbers.end()) sets.join(a->second, b->second);
    }
    std::set<PortId> learning;
    for (const DeviceId id : members_) {
      for (const Sighting& sighting : findings_.devices[id].sightings) learning.insert({id, *sighting.port});
    }
    std::map<std::uint32_t, std::vector<SwitchPort>> groups;
    for (const auto& [port, number] : numbers) {
      const auto bridge = number_of(port.device);
      if (bridge && (learning.contains(port) || findings_.port(port).tree == Port::Tree::Forwarding)) {
        groups[sets.find(number)].push_back({*bridge, port.port});
      }
    }
    std::vector<std::vector<SwitchPort>> segments;
    for (auto& group : groups) {
      if (group.second.size() > 1) segments.push_back(std::move(group.second));
    }
    return segments;
  }

  MacAddress station(Address address) const { return stations_[address - members_.size()]; }

  void add_branches(const TreeSolution& solution, bool with_stations, ForwardingVerdict& verdict) const {
    for (const TreeSolution::Branch& found : solution.branches) {
      ForwardingVerdict::Branch& branch =
          verdict.branches.emplace_back(ForwardingVerdict::Branch{port_of(found.at)});
      for (const SwitchPort at : found.switches) branch.switches.push_back(port_of(at));
      for (std::size_t i = 0; with_stations && i < found.stations.size(); ++i)
        branch.stations.push_back(station(found.stations[i]));
    }
  }

  void note_doubts(const TreeSolution& solution) {
    const auto name = [&](Address bridge) { return findings_.devices[members_[bridge]].name; };
    for (const TreeSolution::Doubt& doubt : solution.doubts) {
      const PortId at = port_of(doubt.behind);
      const std::string why =
          doubt.between ? name(*doubt.between) + " may lie between" : "its own port is not known";
      if (doubt.subject < members_.size()) {
        findings_.doubts.emplace(at, fmt::format("leads to {}, but {}", name(doubt.subject), why));
      } else {
        findings_.unplaced.emplace(station(doubt.subject),
                                   fmt::format("is behind {}, but {}", findings_.name(at), why));
      }
    }
    for (const Address address : solution.contradictory) {
      if (address >= members_.size())
        findings_.unplaced[station(address)] = "is in places that no one tree has; it may have moved";
    }
  }

  /// Places stations only if links join all the switches, because then no switch is behind an unlinked port.
  void place_on_edge_ports(ForwardingVerdict& verdict) {
    members_ = bridges_;
    DisjointSets sets(members_.size());
    std::size_t parts = members_.size();
    std::set<PortId> uplinks;
    const auto join = [&](PortId a, PortId b) {
      if (!number_of(a.device) || !number_of(b.device)) return;
      uplinks.insert({findings_.logical(a), findings_.logical(b)});
      parts -= sets.join(*number_of(a.device), *number_of(b.device)) ? 1 : 0;
    };
    for (const Claim& claim : findings_.claims) join(claim.a, claim.b);
    for (const ForwardingVerdict::Branch& branch : verdict.branches) {
      for (const PortId other : branch.switches) join(branch.at, other);
    }
    std::map<MacAddress, std::set<PortId>> places;
    for (const DeviceId id : members_) {
      for (const Sighting& sighting : findings_.devices[id].sightings) {
        const Meaning& meaning = meanings_.at(sighting.mac);
        if (meaning.bridge) uplinks.insert({id, *sighting.port});
        if (!meaning.bridge && meaning.usable) places[sighting.mac].insert({id, *sighting.port});
      }
    }
    std::map<PortId, std::vector<MacAddress>> stations;
    for (auto& [mac, ports] : places) {
      std::erase_if(ports, [&](PortId port) { return uplinks.contains(port); });
      if (parts == 1 && ports.size() == 1) {
        stations[*ports.begin()].push_back(mac);
      } else {
        findings_.unplaced.emplace(mac, "has no one edge port, and the forwarding tables fit no one tree");
      }
    }
    for (auto& [port, macs] : stations) verdict.branches.push_back({port, {}, std::move(macs), true});
  }

  Findings& findings_;
  const Meanings& meanings_;
  std::vector<DeviceId> bridges_;
  std::vector<DeviceId> members_;  // the switches of the problem in hand, in order
  std::vector<MacAddress> stations_;
};

std::map<std::uint32_t, std::vector<DeviceId>> networks_of(const Findings& findings,
                                                           const Meanings& meanings) {
  DisjointSets sets(findings.devices.size());
  std::unordered_map<MacAddress, std::uint32_t> first_to_learn;
  std::map<Ipv4Address, std::uint32_t> first_in_subnet;
  const auto is_bridge = [&](DeviceId id) { return findings.devices[id].is_bridge(); };
  for (const DeviceId id : findings.devices.ids()) {
    if (!is_bridge(id)) continue;
    for (const Ipv4Address subnet : findings.devices[id].subnets)
      sets.join(raw(id), first_in_subnet.emplace(subnet, raw(id)).first->second);
    for (const Sighting& sighting : findings.devices[id].sightings) {
      const auto owner = meanings.at(sighting.mac).bridge;
      sets.join(raw(id), owner ? raw(*owner) : first_to_learn.emplace(sighting.mac, raw(id)).first->second);
    }
  }
  for (const Claim& claim : findings.claims) {
    if (is_bridge(claim.a.device) && is_bridge(claim.b.device))
      sets.join(raw(claim.a.device), raw(claim.b.device));
  }
  std::map<std::uint32_t, std::vector<DeviceId>> networks;
  for (const DeviceId id : findings.devices.ids()) {
    if (is_bridge(id)) networks[sets.find(raw(id))].push_back(id);
  }
  return networks;
}

}  // namespace

const ForwardingVerdict& forwarding_verdict(Findings& findings) {
  if (findings.forwarding) return *findings.forwarding;
  const auto owners = findings.mac_owners();
  Meanings meanings;
  for (const Device& device : findings.devices) {
    for (const Sighting& sighting : device.sightings) {
      if (!meanings.contains(sighting.mac))
        meanings[sighting.mac] = meaning_of(findings, owners, sighting.mac);
    }
  }
  ForwardingVerdict verdict;
  for (auto& network : networks_of(findings, meanings))
    Network(findings, meanings, std::move(network.second)).solve(verdict);
  findings.forwarding = std::make_shared<const ForwardingVerdict>(std::move(verdict));
  return *findings.forwarding;
}

}  // namespace weft::eth
