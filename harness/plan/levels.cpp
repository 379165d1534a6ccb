#include "harness/plan/levels.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace weft::plan {
namespace {

std::set<SwitchId> neighbours(const SwitchGraph& graph, SwitchId id) {
  std::set<SwitchId> found;
  for (const ChannelId channel : graph.channels_from(id)) found.insert(graph.channels()[channel].to);
  return found;
}

IdVector<SwitchId, unsigned> hops_from(const SwitchGraph& graph, std::vector<SwitchId> queue) {
  IdVector<SwitchId, unsigned> hops(graph.switch_count(), no_tier);
  for (const SwitchId id : queue) hops[id] = 0;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const SwitchId from = queue[next];
    for (const SwitchId to : neighbours(graph, from)) {
      if (hops[to] == no_tier) hops[queue.emplace_back(to)] = hops[from] + 1;
    }
  }
  return hops;
}

/// Whether some leaf reaches all the switches that this one does. A core's lie in different groups.
bool stands_beside_a_leaf(const SwitchGraph& graph, const IdVector<SwitchId, unsigned>& levels, SwitchId id) {
  const std::set<SwitchId> spines = neighbours(graph, id);
  std::map<SwitchId, std::size_t> shared;
  for (const SwitchId spine : spines) {
    for (const SwitchId other : neighbours(graph, spine)) {
      if (levels[other] == 0 && ++shared[other] == spines.size()) return true;
    }
  }
  return false;
}

}  // namespace

IdVector<SwitchId, unsigned> switch_levels(const Fabric& fabric) {
  const SwitchGraph& graph = fabric.graph();
  unsigned most_hosts = 1;
  for (const SwitchId id : graph.switches()) most_hosts = std::max(most_hosts, graph.hosts_at(id));
  const auto is_well_filled = [&](SwitchId id) { return 4 * graph.hosts_at(id) >= most_hosts; };
  std::vector<SwitchId> leaves;
  for (const SwitchId id : graph.switches()) {
    if (is_well_filled(id) || fabric.node(id).description.starts_with("leaf") ||
        (graph.hosts_at(id) > 0 && std::ranges::none_of(neighbours(graph, id), is_well_filled))) {
      leaves.push_back(id);
    }
  }
  const IdVector<SwitchId, unsigned> levels = hops_from(graph, leaves);
  for (const SwitchId id : graph.switches()) {
    if (levels[id] == 2 && stands_beside_a_leaf(graph, levels, id)) leaves.push_back(id);
  }
  return hops_from(graph, leaves);
}

}  // namespace weft::plan
