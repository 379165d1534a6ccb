#include "routing/engines/weave/switch_orders.hpp"

#include <queue>
#include <utility>

namespace weft::weave {
namespace {

/// `priority(cables to earlier switches, switches taken so far)` is offered to a switch whenever a neighbour
/// is taken. The highest goes next, and of equals the lowest-numbered.
template <class Priority>
SwitchOrder order_by(const Adjacency& adjacency, SwitchId first, Priority priority) {
  const std::size_t count = adjacency.graph.switch_count();
  std::priority_queue<std::pair<std::int64_t, int>> offers;
  for (std::size_t at = 0; at < count; ++at)
    offers.emplace(at == raw(first) ? 0 : INT64_MIN, -static_cast<int>(at));
  std::vector<std::int64_t> cables(count);
  std::vector<bool> taken(count);
  SwitchOrder order;
  while (!offers.empty()) {
    const std::uint32_t at = -offers.top().second;
    offers.pop();
    if (taken[at]) continue;
    taken[at] = true;
    order.push_back(SwitchId{at});
    for (std::size_t i = adjacency.first[at]; i < adjacency.first[at + 1]; ++i) {
      const int other = adjacency.neighbour[i];
      if (!taken[other])
        offers.emplace(priority(++cables[other], static_cast<std::int64_t>(order.size())), -other);
    }
  }
  return order;
}

}  // namespace

SwitchOrder breadth_first_order(const Adjacency& adjacency, SwitchId first) {
  return order_by(adjacency, first, [](std::int64_t /*cables*/, std::int64_t taken) { return -taken; });
}

SwitchOrder most_connected_order(const Adjacency& adjacency, SwitchId first) {
  return order_by(adjacency, first,
                  [](std::int64_t cables, std::int64_t taken) { return cables << 16 | taken; });
}

}  // namespace weft::weave
