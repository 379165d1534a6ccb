#include "routing/engines/weave/load_floor.hpp"

#include <algorithm>

#include "topologies/graph/distances.hpp"

namespace weft::algorithms::weave {
namespace {

/// How far above the busiest kind of channel the cables of a bottleneck are.
constexpr float bottleneck_ratio = 1.5F;

struct Total {
  double routes = 0;
  double capacity = 0;

  float load() const { return routes == 0 ? 0 : static_cast<float>(routes / capacity); }
};

/// For each switch, the routes that must leave it or those that must reach it, whichever are more.
IdVector<SwitchId, Total> own_routes(const SwitchGraph& graph, std::span<const HostClass> classes) {
  IdVector<SwitchId, double> targets_at(graph.switch_count());
  for (const HostClass& hosts : classes) {
    for (const Target& target : hosts.targets) ++targets_at[target.root];
  }
  IdVector<SwitchId, Total> totals(graph.switch_count());
  for (const std::vector<SwitchId>& part : graphs::connected_parts(graph)) {
    double senders = 0, targets = 0;
    for (const SwitchId at : part) senders += graph.hosts_at(at), targets += targets_at[at];
    for (const SwitchId at : part) {
      const double hosts = graph.hosts_at(at);
      totals[at].routes = std::max(hosts * (targets - targets_at[at]), targets_at[at] * (senders - hosts));
    }
  }
  return totals;
}

}  // namespace

LoadFloor::LoadFloor(const Loads& loads, std::span<const HostClass> classes, const ChannelKinds& kinds)
    : is_bottleneck(loads.routes.size()) {
  const Turns& turns = *loads.turns;
  IdVector<SwitchId, Total> by_switch = own_routes(turns.graph, classes);
  std::vector<Total> by_kind(kinds.empty() ? 1 : std::ranges::max(kinds) + 1);
  for (const ChannelId id : loads.routes.ids()) {
    if (turns.from(id) == turns.to(id)) continue;
    Total& kind = by_kind[kinds.empty() ? 0 : kinds[id]];
    kind.routes += loads.routes[id];
    for (Total* total : {&by_switch[turns.from(id)], &kind}) total->capacity += 1.0 / (*loads.weights)[id];
  }
  const float busiest_kind = anywhere = elsewhere = std::ranges::max(by_kind, {}, &Total::load).load();
  for (const SwitchId at : by_switch.ids()) {
    const float load = by_switch[at].load();
    anywhere = std::max(anywhere, load);
    if (load <= bottleneck_ratio * busiest_kind) {
      elsewhere = std::max(elsewhere, load);
      continue;
    }
    for (const ChannelId out : turns.leaving(at))
      is_bottleneck[out] = is_bottleneck[turns.reverse(out)] = true;
  }
}

bool LoadFloor::is_met(const Loads& loads) const {
  for (const ChannelId id : is_bottleneck.ids()) {
    if (!meets(loads.of(id), is_bottleneck[id] ? anywhere : elsewhere)) return false;
  }
  return true;
}

}  // namespace weft::algorithms::weave
