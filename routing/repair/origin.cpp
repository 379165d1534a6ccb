#include "routing/repair/origin.hpp"

#include <algorithm>
#include <map>

#include "routing/repair/carry_over.hpp"

namespace weft {
namespace {

bool leads_to_member(const Fabric& fabric, SwitchPort port) {
  const auto peer = fabric.peer({fabric.graph().node_of(port.at), port.port});
  return port.port == management_port || (peer && !fabric.node(peer->node).is_switch());
}

std::vector<SwitchPort> tree_ports(const Fabric& fabric, const MulticastGroup& group) {
  std::vector<SwitchPort> ports = group.ports;
  std::erase_if(ports, [&](SwitchPort port) { return leads_to_member(fabric, port); });
  return ports;
}

Routing origin_of(const Fabric& fabric, Routing routing, const std::vector<OriginEntry>& displaced) {
  std::map<Lid, std::vector<SwitchPort>> trees;
  for (const auto [at, lid, port] : displaced) {
    if (is_multicast(lid)) {
      trees[lid].push_back({at, port});
    } else {
      routing.tables.set_port(at, lid, port);
    }
  }
  for (auto& [lid, ports] : routing.multicast) {
    const auto tree = trees.find(lid);
    if (tree == trees.end()) continue;
    std::erase_if(ports, [&](SwitchPort port) { return !leads_to_member(fabric, port); });
    ports.insert(ports.end(), tree->second.begin(), tree->second.end());
    std::sort(ports.begin(), ports.end());
    ports.erase(std::unique(ports.begin(), ports.end()), ports.end());
  }
  return routing;
}

}  // namespace

std::vector<OriginEntry> displaced_entries(const Fabric& fabric, const Routing& origin,
                                           const Routing& routing) {
  std::vector<OriginEntry> entries;
  for (const Endpoint& owner : fabric.graph().endpoints()) {
    for (const Lid lid : owner.lids()) {
      const std::span<const PortNumber> old = origin.tables.toward(lid), present = routing.tables.toward(lid);
      if (owner.attached == no_switch || old[raw(owner.attached)] != owner.switch_port ||
          std::ranges::equal(old, present)) {
        continue;
      }
      for (const SwitchId at : fabric.graph().switches()) {
        if (old[raw(at)] != present[raw(at)] && old[raw(at)] != no_route)
          entries.push_back({at, lid, old[raw(at)]});
      }
    }
  }
  for (const MulticastGroup& group : origin.multicast) {
    const auto present = std::ranges::find(routing.multicast, group.lid, &MulticastGroup::lid);
    const std::vector<SwitchPort> ports = tree_ports(fabric, group);
    if (present == routing.multicast.end() || ports == tree_ports(fabric, *present)) continue;
    for (const auto [at, port] : ports) entries.push_back({at, group.lid, port});
  }
  return entries;
}

std::optional<Routing> carry_origin(const Fabric& from, const Routing& routing,
                                    const std::vector<OriginEntry>& displaced, const Fabric& to) {
  if (displaced.empty()) return std::nullopt;
  return carry_over(from, origin_of(from, routing, displaced), to);
}

}  // namespace weft
