// Turns findings into the result: links, segments, and all that is left undecided.
#include <algorithm>

#include "discovery/ethernet/findings.hpp"
#include "support/disjoint_sets.hpp"

namespace weft::eth {
namespace {

MacAddress main_mac(const Device& device) {
  if (device.bridge_mac != no_mac) return device.bridge_mac;
  if (chassis_mac(device.chassis) != no_mac) return chassis_mac(device.chassis);
  const auto port = std::ranges::find_if(device.ports, [](const Port& at) { return at.mac != no_mac; });
  return port == device.ports.end() ? no_mac : port->mac;
}

/// Many routers have a bridge address without bridging anything.
bool is_router(const Device& device) {
  const auto in_tree = [](const Port& port) { return port.tree != Port::Tree::Unknown; };
  return device.routes && !device.announced_as_switch && !device.has_bridge_port_table &&
         device.sightings.empty() && std::ranges::none_of(device.ports, in_tree);
}

class Finisher {
 public:
  explicit Finisher(Findings& findings) : findings_(findings) {
    for (const Device& device : findings.devices) {
      for (const auto& [mac, ip] : device.arp) arp_[mac].insert(ip);
    }
    for (const Device& device : findings.devices) topology_.nodes.push_back(node_of(device));
    add_links();
    for (const DeviceId id : findings.devices.ids()) doubt_ports(id);
    doubt_stations();
    for (const auto& [port, reason] : findings.conflicts)
      topology_.conflicts.push_back({end_of(port), reason});
  }

  Topology finish() && { return std::move(topology_); }

 private:
  Node node_of(const Device& device) const {
    Node node{.name = device.name,
              .sources = device.sources,
              .description = device.description,
              .mac = main_mac(device),
              .addresses = device.addresses,
              .is_router = is_router(device),
              .units = device.units};
    node.is_switch = !node.is_router && (device.is_bridge() || device.announced_as_switch);
    if (device.mlag_peer) node.mlag_peer = findings_.devices[*device.mlag_peer].name;
    for (const Port& port : device.ports) {
      if (port.passenger && port.name == "bmc") node.bmc = port.mac;
    }
    const auto found = arp_.find(node.mac);
    if (node.addresses.empty() && found != arp_.end())
      node.addresses.assign(found->second.begin(), found->second.end());
    return node;
  }

  End end_of(DeviceId device, std::string_view port, MacAddress mac) const {
    const Node& node = topology_.nodes[raw(device)];
    return {node.name, std::string(port), mac != no_mac ? mac : node.mac, raw(device)};
  }
  End end_of(PortId id) const { return end_of(id.device, findings_.port(id).name, findings_.port(id).mac); }

  /// The two halves of an MLAG count as one port of a segment.
  std::size_t second_halves(const std::vector<PortId>& ports) const {
    std::set<PortId> logical;
    for (const PortId port : ports) logical.insert(findings_.logical(port));
    return std::ranges::count_if(logical, [&](PortId port) {
      const PortId other = findings_.halves_of(port).back();
      return other < port && logical.contains(other);
    });
  }

  void add_links() {
    std::erase_if(findings_.claims, [](const Claim& claim) { return claim.withdrawn; });
    for (const Claim& claim : findings_.claims) {
      for (const PortId end : {claim.a, claim.b}) linked_.emplace(end, linked_.size());
    }
    DisjointSets sets(linked_.size());
    for (const Claim& claim : findings_.claims) sets.join(linked_[claim.a], linked_[claim.b]);
    std::map<std::uint32_t, std::vector<PortId>> groups;
    for (const auto& [port, number] : linked_) groups[sets.find(number)].push_back(port);
    std::map<std::uint32_t, std::size_t> segment_of_group;
    for (const auto& [group, ports] : groups) {
      const std::size_t size = ports.size() - second_halves(ports);
      if (size < 3) continue;
      segment_of_group[group] = topology_.segments.size();
      Segment& segment = topology_.segments.emplace_back();
      std::size_t switches = 0;
      std::size_t nameless = 0;
      for (const PortId port : ports) {
        segment.members.push_back(end_of(port));
        switches += topology_.nodes[raw(port.device)].is_switch ? 1 : 0;
        nameless += segment.members.back().device == station_name(segment.members.back().mac) ? 1 : 0;
      }
      segment.hidden_switch = size > 3 || switches > 1 + ports.size() - size || nameless == 0;
    }
    std::ranges::sort(findings_.claims, {}, [](const Claim& claim) { return std::pair(claim.a, claim.b); });
    for (Claim& claim : findings_.claims) {
      const auto segment = segment_of_group.find(sets.find(linked_[claim.a]));
      topology_.links.push_back(
          {end_of(claim.a), end_of(claim.b),
           segment == segment_of_group.end() ? std::nullopt : std::optional(segment->second),
           std::move(claim.vlans), std::move(claim.evidence),
           !findings_.port(claim.a).up || !findings_.port(claim.b).up});
    }
  }

  bool has_link(DeviceId id) const {
    const auto next = linked_.lower_bound({id, 0});
    return next != linked_.end() && next->first.device == id;
  }

  std::optional<std::string> why_unlinked(PortId id) const {
    const Device& device = findings_.devices[id.device];
    const Port& port = findings_.port(id);
    const PortId logical = findings_.logical(id);
    for (const PortId at : {id, logical}) {
      if (const auto doubt = findings_.doubts.find(at); doubt != findings_.doubts.end()) return doubt->second;
    }
    if (!port.physical || !port.up || !device.polled()) return std::nullopt;
    if (linked_.contains(logical)) {
      if (device.members(logical.port).size() == 1) return std::nullopt;
      return fmt::format("belongs to {}, but nothing tells which member it faces",
                         findings_.port(logical).name);
    }
    if (port.faces_unpolled_switch) return "leads to a switch that was not polled";
    if (findings_.port(logical).tree == Port::Tree::Blocked)
      return "is blocked, and nothing tells what it faces";
    if (!findings_.port(logical).bridged) {
      if (topology_.nodes[raw(id.device)].is_station() || port.type != snmp::if_type::ethernet)
        return std::nullopt;
      return "is up and outside any bridge, but hears no neighbour";
    }
    return device.has_if_mib ? "is up, but nothing could be placed on it"
                             : "has nothing on it, and no table tells whether it is up";
  }

  void doubt_ports(DeviceId id) {
    const Device& device = findings_.devices[id];
    for (const Neighbour& neighbour : device.neighbours) {
      const std::string who =
          neighbour.device ? findings_.devices[*neighbour.device].name : readable(neighbour.chassis.bytes);
      if (!neighbour.local_port) {
        topology_.undecided.push_back(
            {end_of(id, no_port_name, no_mac),
             fmt::format("hears {} on port number {}, which no table ties to an interface", who,
                         neighbour.local_number)});
      } else if (!neighbour.port) {
        findings_.doubts.emplace(PortId{id, *neighbour.local_port},
                                 fmt::format("hears {}, whose port '{}' could not be told", who,
                                             readable(neighbour.port_id.bytes)));
      }
    }
    for (PortIndex port = 0; port < device.ports.size(); ++port) {
      if (linked_.contains({id, port}) || device.ports[port].ignored || !device.members(port).empty())
        continue;
      if (auto reason = why_unlinked({id, port}))
        topology_.undecided.push_back({end_of({id, port}), std::move(*reason)});
    }
  }

  /// Stations that some table lists, and that have no link.
  void doubt_stations() {
    std::map<MacAddress, std::string>& reasons = findings_.unplaced;
    for (const Device& device : findings_.devices) {
      for (const Sighting& sighting : device.sightings)
        reasons.try_emplace(sighting.mac, "was learned, but no rule placed it");
    }
    for (const auto& entry : arp_)
      reasons.try_emplace(entry.first, "is in an ARP table but in no forwarding table");
    for (const MacAddress mac : findings_.site.ignore_macs) reasons.erase(mac);
    const auto owners = findings_.mac_owners();
    for (auto& [mac, reason] : reasons) {
      if (!owners.is_claimed(mac)) {
        topology_.nodes.push_back(node_of({.name = station_name(mac), .ports = {{.mac = mac}}}));
        topology_.undecided.push_back(
            {end_of(static_cast<DeviceId>(topology_.nodes.size() - 1), no_port_name, mac),
             std::move(reason)});
        continue;
      }
      const auto owner = owners.find(mac);
      if (!owner || topology_.nodes[raw(*owner)].is_switch) continue;
      const DeviceId id = *owner;
      const auto port = findings_.devices[id].port_with_mac(mac);
      if (port && !findings_.port({id, *port}).passenger ? linked_.contains({id, *port}) : has_link(id))
        continue;
      topology_.undecided.push_back(
          {port ? end_of({id, *port}) : end_of(id, no_port_name, mac), std::move(reason)});
    }
  }

  Findings& findings_;
  Topology topology_;
  std::unordered_map<MacAddress, std::set<Ipv4Address>> arp_;
  std::map<PortId, std::uint32_t> linked_;
};

}  // namespace

Topology Findings::finish() && { return Finisher(*this).finish(); }

}  // namespace weft::eth
