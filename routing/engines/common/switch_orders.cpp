#include "routing/engines/common/switch_orders.hpp"

#include <algorithm>
#include <queue>
#include <tuple>

namespace weft {

SwitchOrder breadth_first_order(const Adjacency& adjacency, SwitchId first) {
  IdVector<SwitchId, bool> seen(adjacency.graph.switch_count());
  SwitchOrder order;
  const auto visit = [&](SwitchId at) {
    if (!seen[at]) order.push_back(at);
    seen[at] = true;
  };
  const auto visit_part = [&](SwitchId start) {
    std::size_t next = order.size();
    for (visit(start); next < order.size(); ++next) {
      for (const std::uint16_t other : adjacency.neighbours_of(order[next])) visit(SwitchId{other});
    }
  };
  visit_part(first);
  for (const SwitchId at : seen.ids()) visit_part(at);
  return order;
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
