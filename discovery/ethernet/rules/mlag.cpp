// The rule that finds MLAG pairs: two switches that others take for one, with aggregates that span both. No
// standard MIB shows them, but each of LACP, cabling, spanning tree and forwarding tables gives them away.
#include <algorithm>

#include "discovery/ethernet/bridged_networks.hpp"
#include "discovery/ethernet/rule.hpp"

namespace weft::eth::rules {

namespace {

class PairFinder {
 public:
  explicit PairFinder(Findings& findings) : findings_(findings), meanings_(meanings_of(findings)) {
    for (const DeviceId id : findings.devices.ids()) {
      for (const Sighting& sighting : findings.devices[id].sightings) {
        const Meaning& meaning = meanings_.at(sighting.mac);
        const auto owner = meaning.bridge;
        if (!owner || owner == id || (!meaning.usable && !sighting.configured)) continue;
        const Sighting*& best = towards_[{id, *owner}];
        if (best == nullptr || sighting.configured) best = &sighting;
      }
    }
  }

  /// Both run LACP under one system ID.
  void pair_by_lacp() {
    std::map<MacAddress, std::map<MacAddress, std::set<PortId>>> by_actor_and_partner;
    for_each_port([&](PortId at, const Port& port) {
      if (port.up && port.aggregate && port.lacp_system != no_mac && port.lacp_partner_system != no_mac)
        by_actor_and_partner[port.lacp_system][port.lacp_partner_system].insert(findings_.logical(at));
    });
    for (const auto& actor : by_actor_and_partner) {
      for (const auto& partner : actor.second) join_if_two(partner.second);
    }
  }

  /// The members of one aggregate are cabled to aggregates of both.
  void pair_by_cables() {
    std::map<PortId, std::set<PortId>> far_aggregates;
    for (const Claim& claim : findings_.claims) {
      if (findings_.segment_of(claim.a).size() != 2) continue;
      for (const auto& [near, far] : {std::pair(claim.a, claim.b), std::pair(claim.b, claim.a)}) {
        if (findings_.port(near).aggregate && findings_.port(far).aggregate)
          far_aggregates[findings_.logical(near)].insert(findings_.logical(far));
      }
    }
    for (const auto& entry : far_aggregates) join_if_two(entry.second);
  }

  /// Both run spanning tree under one bridge ID. The halves of an aggregate then have one designated port.
  void pair_by_tree() {
    std::map<MacAddress, std::vector<DeviceId>> by_id;
    for (const DeviceId id : findings_.devices.ids()) by_id[findings_.devices[id].tree_id].push_back(id);
    by_id.erase(no_mac);
    for (const auto& entry : by_id) {
      if (entry.second.size() == 2) pair(entry.second[0], entry.second[1]);
    }
    std::map<std::tuple<DeviceId, MacAddress, std::uint16_t, Port::Tree>, std::set<PortId>> alike;
    for_each_port([&](PortId at, const Port& port) {
      const auto peer = findings_.devices[at.device].mlag_peer;
      if (peer && port.up && !port.physical && port.designated_bridge != no_mac)
        alike[{std::min(at.device, *peer), port.designated_bridge, port.designated_port, port.tree}].insert(
            at);
    });
    for (const auto& entry : alike) join_if_two(entry.second);
  }

  /// Two switches of a tree cannot both have an address on ports that do not face each other. Peers keep
  /// static entries for each other; without those, a host that has just moved would look the same.
  void pair_by_forwarding() {
    for (const auto& [ends, there] : towards_) {
      const auto back = towards_.find({ends.second, ends.first});
      if (ends.first > ends.second || back == towards_.end()) continue;
      const bool configured = there->configured && back->second->configured;
      if (!configured && findings_.devices[ends.first].mlag_peer != ends.second) continue;
      for (const auto& halves :
           shared_addresses({ends.first, *there->port}, {ends.second, *back->second->port}))
        join_if_two({halves.first, halves.second});
    }
  }

  /// A peer link is where each has learned the other, or else the only bridged link between them.
  void find_peer_links() {
    std::map<DeviceId, std::set<PortIndex>> cabled;
    for (const Claim& claim : findings_.claims) {
      const PortId a = findings_.logical(claim.a);
      const PortId b = findings_.logical(claim.b);
      const auto is_open = [&](PortId at) {
        return findings_.port(at).bridged && findings_.port(at).tree != Port::Tree::Blocked;
      };
      if (findings_.devices[a.device].mlag_peer != b.device || !is_open(a) || !is_open(b)) continue;
      for (const PortId end : {a, b}) cabled[end.device].insert(end.port);
    }
    for (const DeviceId id : findings_.devices.ids()) {
      Device& device = findings_.devices[id];
      if (!device.mlag_peer) continue;
      if (const auto learned = towards_.find({id, *device.mlag_peer}); learned != towards_.end()) {
        device.peer_link = learned->second->port;
      } else if (cabled[id].size() == 1) {
        device.peer_link = *cabled[id].begin();
      }
      const auto far = findings_.devices[*device.mlag_peer].peer_link;
      if (*device.mlag_peer < id && device.peer_link && far) {
        findings_.link_bridged(
            {*device.mlag_peer, *far}, {id, *device.peer_link},
            fmt::format("{} is the link to its MLAG peer", findings_.name({id, *device.peer_link})));
      }
    }
  }

 private:
  void for_each_port(const std::function<void(PortId, const Port&)>& visit) const {
    for (const DeviceId id : findings_.devices.ids()) {
      for (PortIndex index = 0; index < findings_.devices[id].ports.size(); ++index)
        visit({id, index}, findings_.port({id, index}));
    }
  }

  /// The pairs of other ports on which both have learned an address.
  std::set<std::pair<PortId, PortId>> shared_addresses(PortId peer_link, PortId far_peer_link) const {
    std::set<std::pair<PortId, PortId>> shared;
    for (const Sighting& row : findings_.devices[peer_link.device].sightings) {
      for (const Sighting& far : findings_.devices[far_peer_link.device].sightings_of(row.mac)) {
        const Meaning& meaning = meanings_.at(row.mac);
        const bool same_vlan =
            row.vlan == far.vlan ||
            (row.vlan * far.vlan == 0 &&
             (!findings_.devices[peer_link.device].per_vlan_trees || (!meaning.bridge && meaning.vlan != 0)));
        if (same_vlan && row.port != peer_link.port && far.port != far_peer_link.port)
          shared.insert({{peer_link.device, *row.port}, {far_peer_link.device, *far.port}});
      }
    }
    return shared;
  }

  bool pair(DeviceId a, DeviceId b) {
    Device& first = findings_.devices[a];
    Device& second = findings_.devices[b];
    if (a != b && first.is_bridge() && second.is_bridge() && !first.mlag_peer && !second.mlag_peer) {
      first.mlag_peer = b;
      second.mlag_peer = a;
    }
    return first.mlag_peer == b;
  }

  void join_if_two(const std::set<PortId>& ports) {
    const auto can_be_half = [&](PortId at) {
      return findings_.port(at).bundle && findings_.port(at).bridged && !findings_.mlag_halves.contains(at);
    };
    if (ports.size() != 2 || !std::ranges::all_of(ports, can_be_half)) return;
    const PortId a = *ports.begin();
    const PortId b = *ports.rbegin();
    if (pair(a.device, b.device)) findings_.mlag_halves.insert({{a, b}, {b, a}});
  }

  Findings& findings_;
  Meanings meanings_;
  std::map<std::pair<DeviceId, DeviceId>, const Sighting*> towards_;  // where one bridge has learned another
};

}  // namespace

void mlag_pairs(Findings& findings) {
  PairFinder finder(findings);
  finder.pair_by_lacp();
  finder.pair_by_cables();
  finder.pair_by_tree();
  finder.pair_by_forwarding();
  finder.find_peer_links();
}

}  // namespace weft::eth::rules
