// Dijkstra's search from each root, over bridges and segments, with 802.1D's priority vector as the key.
#include "sim/snmp/spanning_tree.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace weft::snmp {
namespace {

constexpr std::uint64_t cost_at_one_megabit = 20'000'000;  // 802.1D-2004, table 17-3

class Election {
 public:
  Election(const EthernetNetwork& network, const eth::EthernetSegments& segments, std::optional<VlanId> vlan)
      : network_(network), attached_(segments.ids().size()), settled_(network.devices.size()) {
    tree_.vlan = vlan;
    tree_.bridges.resize(network.devices.size());
    tree_.forwarders.resize(segments.ids().size());
    std::map<std::uint64_t, EthernetDeviceId> candidates;
    for (const EthernetDeviceId id : network.devices.ids()) {
      if (!network.devices[id].is_managed_switch()) continue;
      attach(id, segments);
      candidates.emplace(bridge_id(network.devices[id], vlan), id);
    }
    for (const auto& candidate : candidates) {
      if (!settled_[candidate.second]) grow(candidate.second);
    }
    for (TreeBridge& bridge : tree_.bridges) {
      for (TreePort& port : bridge.ports) port = bridge.ports[port.lead];
    }
  }

  SpanningTree finish() && { return std::move(tree_); }

 private:
  struct Attachment {
    EthernetPortRef port;
    std::uint64_t megabits;
  };
  /// Root path cost, designated bridge, designated port, and the port that hears it.
  using Offer = std::tuple<std::uint64_t, std::uint64_t, std::uint32_t, EthernetPortRef>;

  void attach(EthernetDeviceId id, const eth::EthernetSegments& segments) {
    const EthernetDevice& device = network_.devices[id];
    std::map<std::uint16_t, std::vector<EthernetPortRef>> aggregates;
    for (std::uint32_t port = 0; port < device.ports.size(); ++port) {
      const EthernetPortRef at{id, port};
      const bool takes_part = segments.peer(at) && device.bridges(device.ports[port]) &&
                              (!tree_.vlan || carries(device.ports[port], *tree_.vlan));
      tree_.bridges[id].ports.push_back({port, segments.of(at), false, at, takes_part});
      if (!takes_part) continue;
      if (device.ports[port].aggregate != 0) {
        aggregates[device.ports[port].aggregate].push_back(at);
      } else {
        attached_[segments.of(at)].push_back({at, device.ports[port].megabits});
      }
    }
    for (const auto& [number, members] : aggregates) {
      // Both ends choose the cable with the lowest segment number.
      Attachment whole{members.front(), 0};
      for (const EthernetPortRef member : members) {
        if (segments.of(member) < segments.of(whole.port)) whole.port = member;
        whole.megabits += network_.port(member).megabits;
      }
      for (const EthernetPortRef member : members)
        tree_.bridges[id].ports[member.port].lead = whole.port.port;
      attached_[segments.of(whole.port)].push_back(whole);
    }
  }

  void forward(EthernetPortRef at) {
    TreePort& port = tree_.bridges[at.device].ports[at.port];
    port.forwarding = true;
    tree_.forwarders[port.segment].push_back(at);
  }

  /// Makes the bridge designated on each of its segments that has no designated port yet.
  void designate(EthernetDeviceId id, std::set<Offer>& offers) {
    const TreeBridge& bridge = tree_.bridges[id];
    for (std::uint32_t port = 0; port < bridge.ports.size(); ++port) {
      const eth::SegmentId segment = bridge.ports[port].segment;
      if (!bridge.ports[port].takes_part || bridge.ports[port].lead != port ||
          !tree_.forwarders[segment].empty())
        continue;
      forward({id, port});
      for (const Attachment& other : attached_[segment]) {
        tree_.bridges[other.port.device].ports[other.port.port].designated = {id, port};
        const std::uint64_t cost =
            std::max<std::uint64_t>(1, cost_at_one_megabit / std::max<std::uint64_t>(1, other.megabits));
        offers.emplace(bridge.root_cost + cost, bridge_id(network_.devices[id], tree_.vlan), port,
                       other.port);
      }
    }
  }

  void grow(EthernetDeviceId root) {
    std::set<Offer> offers;
    settled_[root] = true;
    tree_.bridges[root].root = root;
    designate(root, offers);
    while (!offers.empty()) {
      // Bridges at one cost settle together, then claim segments in the order of their IDs.
      const std::uint64_t cost = std::get<0>(*offers.begin());
      std::map<std::uint64_t, EthernetDeviceId> reached;
      for (; !offers.empty() && std::get<0>(*offers.begin()) == cost; offers.erase(offers.begin())) {
        const EthernetPortRef at = std::get<3>(*offers.begin());
        if (settled_[at.device]) continue;
        settled_[at.device] = true;
        TreeBridge& bridge = tree_.bridges[at.device];
        bridge.root = root;
        bridge.root_cost = cost;
        bridge.root_port = at.port;
        forward(at);
        reached.emplace(bridge_id(network_.devices[at.device], tree_.vlan), at.device);
      }
      for (const auto& bridge : reached) designate(bridge.second, offers);
    }
  }

  const EthernetNetwork& network_;
  IdVector<eth::SegmentId, std::vector<Attachment>> attached_;
  IdVector<EthernetDeviceId, bool> settled_;
  SpanningTree tree_;
};

}  // namespace

std::uint64_t bridge_id(const EthernetDevice& device, std::optional<VlanId> vlan) {
  std::uint64_t priority = device.bridge_priority;
  if (vlan) {
    if (const auto own = device.vlan_priorities.find(*vlan); own != device.vlan_priorities.end())
      priority = own->second;
    priority = (priority & 0xf000) | raw(*vlan);
  }
  return priority << 48 | raw(device.bridge_mac);
}

bool carries(const EthernetPort& port, VlanId vlan) {
  return port.mode == PortMode::Switched &&
         (vlan == port.untagged_vlan ||
          std::ranges::find(port.tagged_vlans, vlan) != port.tagged_vlans.end());
}

std::vector<VlanId> vlans_of(const EthernetDevice& device) {
  std::set<VlanId> vlans{device.management_vlan};
  for (const EthernetPort& port : device.ports) {
    if (port.mode == PortMode::Switched) vlans.insert(port.untagged_vlan);
    vlans.insert(port.tagged_vlans.begin(), port.tagged_vlans.end());
  }
  return {vlans.begin(), vlans.end()};
}

std::vector<SpanningTree> spanning_trees(const EthernetNetwork& network,
                                         const eth::EthernetSegments& segments) {
  std::set<std::optional<VlanId>> vlans{network.per_vlan_trees ? std::optional(default_vlan) : std::nullopt};
  for (const EthernetDevice& device : network.devices) {
    if (!network.per_vlan_trees || !device.is_managed_switch()) continue;
    for (const VlanId vlan : vlans_of(device)) vlans.insert(vlan);
  }
  std::vector<SpanningTree> trees;
  trees.reserve(vlans.size());
  for (const std::optional<VlanId> vlan : vlans) trees.push_back(Election(network, segments, vlan).finish());
  return trees;
}

const SpanningTree& tree_of(std::span<const SpanningTree> trees, VlanId vlan) {
  return *std::ranges::partition_point(
      trees, [&](const SpanningTree& tree) { return tree.vlan && *tree.vlan < vlan; });
}

}  // namespace weft::snmp
