#include "routing/engines/weave/starting_point.hpp"

#include <algorithm>

#include "routing/engines/common/management_routes.hpp"
#include "routing/engines/common/switch_orders.hpp"
#include "routing/engines/weave/escape.hpp"
#include "routing/engines/weave/lane_balancer.hpp"
#include "routing/engines/weave/skeleton.hpp"

namespace weft::weave {
namespace {

/// Which order fits the fewest lanes differs from fabric to fabric. Switches with hosts always come first.
std::vector<SwitchOrder> root_orders(const Problem& problem) {
  SwitchOrder numbered;
  for (const SwitchId at : problem.graph.switches()) numbered.push_back(at);
  std::vector<SwitchOrder> orders{most_connected_order(problem.adjacency, numbered[0]), numbered,
                                  breadth_first_order(problem.adjacency, numbered[0])};
  for (SwitchOrder& order : orders) {
    std::stable_partition(order.begin(), order.end(),
                          [&](SwitchId at) { return problem.graph.hosts_at(at) > 0; });
  }
  return orders;
}

Woven unrouted(const Problem& problem) {
  return {ForwardingTables(problem.fabric), Lanes(problem.options.lanes, AcyclicTurns(problem.graph))};
}

/// Gives every destination the tree of its switch's own LID.
void share_switch_trees(const Problem& problem, ForwardingTables& tables) {
  const auto share = [&](const DestinationGroups& groups) {
    for (const DestinationGroup& group : groups) copy_paths(problem.own_lid(group.root), group, tables);
  };
  share(problem.destinations.management);
  std::ranges::for_each(problem.destinations.host_classes, share);
}

}  // namespace

Woven escape_start(const Problem& problem, const ForwardingTables& wanted) {
  Woven start = unrouted(problem);
  grow_escape(problem, wanted, start.lanes[0], start.tables);
  share_switch_trees(problem, start.tables);
  return start;
}

std::optional<Woven> shortest_start(const Problem& problem) {
  for (const SwitchOrder& roots : root_orders(problem)) {
    Woven start = unrouted(problem);
    if (!grow_skeleton(problem, roots, start.lanes, start.tables)) continue;
    share_switch_trees(problem, start.tables);
    return start;
  }
  return std::nullopt;
}

void shape_spare_lanes(const Problem& problem, Woven& escape) {
  if (escape.lanes.size() == 1) return;
  ForwardingTables unused(problem.fabric);
  grow_skeleton(problem, root_orders(problem)[0], std::span(escape.lanes).subspan(1), unused);
}

ChannelLoads::Counts host_loads(const Problem& problem, const ForwardingTables& tables) {
  ChannelLoads loads(problem.graph, false);
  for (const DestinationGroups& groups : problem.destinations.host_classes)
    add_loads(problem, groups, tables, loads);
  return loads.routes();
}

}  // namespace weft::weave
