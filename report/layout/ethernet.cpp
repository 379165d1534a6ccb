// An Ethernet network has hosts at any depth, so its tiers hang from its roots instead of rising from its
// hosts.
#include <algorithm>

#include "report/layout/layout.hpp"

namespace weft::layout {
namespace {

/// In each connected part: the gateways and the switches set up to be the spanning tree's root, else the
/// switch with the most neighbours.
std::vector<SwitchId> find_roots(const graphs::Neighbours& neighbours, std::vector<SwitchId> roots) {
  for (;;) {
    const auto depths = graphs::hops_from(neighbours, roots);
    std::optional<SwitchId> best;
    for (const SwitchId id : depths.ids()) {
      if (depths[id] == graphs::no_tier && (!best || neighbours[id].size() > neighbours[*best].size()))
        best = id;
    }
    if (!best) return roots;
    roots.push_back(*best);
  }
}

}  // namespace

EthernetLayout lay_out(const EthernetNetwork& network) {
  IdVector<EthernetDeviceId, SwitchId> switch_of;
  IdVector<SwitchId, std::string> names;
  std::vector<SwitchId> roots;
  for (const EthernetDevice& device : network.devices) {
    switch_of.push_back(device.is_host() ? no_switch : names.add(device.name));
    if (device.is_managed_switch() && (device.gateway || device.bridge_priority < default_bridge_priority))
      roots.push_back(switch_of.back());
  }
  graphs::Neighbours neighbours(names.size());
  for (const EthernetLink& link : network.links) {
    const SwitchId a = switch_of[link.a.device], b = switch_of[link.b.device];
    if (a == no_switch || b == no_switch || a == b || std::ranges::binary_search(neighbours[a], b)) continue;
    neighbours[a].insert(std::ranges::lower_bound(neighbours[a], b), b);
    neighbours[b].insert(std::ranges::lower_bound(neighbours[b], a), a);
  }
  const auto depths = graphs::hops_from(neighbours, find_roots(neighbours, roots));
  std::vector<SwitchId> deepest_first;
  for (const SwitchId id : depths.ids()) deepest_first.push_back(id);
  std::ranges::sort(deepest_first, std::greater<>(), [&](SwitchId id) { return depths[id]; });
  Structure tiers{Shape::Tiers, graphs::Coordinates(names.size(), {0})};
  for (const SwitchId id : deepest_first) {
    int& tier = tiers.coordinates[id][0];
    for (const SwitchId other : neighbours[id]) {
      if (depths[other] > depths[id]) tier = std::max(tier, tiers.coordinates[other][0] + 1);
    }
  }
  return {lay_out_tiers(neighbours, std::move(tiers), names), std::move(switch_of)};
}

}  // namespace weft::layout
