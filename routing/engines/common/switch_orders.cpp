#include "routing/engines/common/switch_orders.hpp"

#include <algorithm>
#include <queue>
#include <tuple>

#include "topologies/graph/breadth_first.hpp"

namespace weft {

SwitchOrder breadth_first_order(const Adjacency& adjacency, SwitchId first) {
  graphs::BreadthFirst search(adjacency.graph.switch_count());
  search.spread(first, adjacency);
  for (const SwitchId at : adjacency.graph.switches()) search.spread(at, adjacency);
  return search.order();
}

SwitchOrder most_connected_order(const Adjacency& adjacency, SwitchId first) {
  const std::size_t count = adjacency.graph.switch_count();
  // Cables to earlier switches, when the last of those was taken, and the negated switch number.
  std::priority_queue<std::tuple<int, std::size_t, int>> offers;
  for (std::size_t at = 0; at < count; ++at)
    offers.emplace(0, at == raw(first) ? 1 : 0, -static_cast<int>(at));
  std::vector<int> cables(count);
  std::vector<bool> taken(count);
  SwitchOrder order;
  while (order.size() < count) {
    const int at = -std::get<2>(offers.top());
    offers.pop();
    if (taken[at]) continue;
    taken[at] = true;
    order.push_back(static_cast<SwitchId>(at));
    for (const int other : adjacency.neighbours_of(order.back())) {
      if (!taken[other]) offers.emplace(++cables[other], order.size(), -other);
    }
  }
  return order;
}

SwitchOrder locality_order(const Adjacency& adjacency) {
  const SwitchGraph& graph = adjacency.graph;
  for (const SwitchId at : graph.switches()) {
    if (graph.hosts_at(at) > 0 || raw(at) + 1 == graph.switch_count())
      return breadth_first_order(adjacency, at);
  }
  return {};
}

Destinations in_locality_order(Destinations destinations, const Adjacency& adjacency) {
  const SwitchOrder order = locality_order(adjacency);
  IdVector<SwitchId, std::size_t> position(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) position[order[i]] = i;
  for (DestinationGroups& groups : destinations.host_classes) {
    std::ranges::sort(groups, {}, [&](const DestinationGroup& group) { return position[group.root]; });
  }
  return destinations;
}

}  // namespace weft
