#include "routing/engines/weave/lane_fitting.hpp"

#include "routing/engines/weave/rerouting.hpp"
#include "routing/engines/weave/turn_order.hpp"

namespace weft::algorithms::weave {
namespace {

/// With fewer lanes, keeping one for the entries alone costs more than it frees.
constexpr unsigned fewest_lanes_to_scatter = 4;

}  // namespace

TurnPairs turn_pairs(const Turns& turns, const ForwardingTables& tables, const Targets& targets,
                     const SpanningTree& tree) {
  TurnPairs pairs(turns);
  pairs.add_routes(tables, targets);
  pairs.add_multicast(tree.cables());
  return pairs;
}

SafeRoutes keep_most_routes(const Problem& problem, unsigned budget, const Targets& targets,
                            ForwardingTables wanted, Loads& loads) {
  const Turns& turns = problem.turns;
  SpanningTree tree = SpanningTree::along_routes(problem.fabric, turns, wanted);
  const TurnPairs pairs = turn_pairs(turns, wanted, targets, tree);
  const TurnOrder order(turns, pairs, &loads);
  const bool scatter = order.has_cycles() && budget >= fewest_lanes_to_scatter;
  SafeRoutes routes{std::move(wanted), std::move(tree),
                    LaneGraph(turns, budget, scatter ? LaneChoice::Scattered : LaneChoice::Lowest)};
  routes.rerouted = !order.choose_lanes(routes.lanes);
  if (!routes.rerouted) return routes;

  // Paths along a tree make no cycle on any lanes, so these all fit if they come first.
  routes.lanes.clear();
  const TurnPairs multicast = turn_pairs(turns, routes.tables, {}, routes.tree);
  TurnOrder(turns, multicast).admit_all(routes.lanes);
  order.admit_what_fits(routes.lanes);
  reroute_refused(targets, routes.lanes, routes.tree, loads, routes.tables);
  return routes;
}

SafeRoutes start_up_then_down(const Problem& problem, unsigned budget, const Targets& targets,
                              ForwardingTables wanted, Loads& loads) {
  const Turns& turns = problem.turns;
  const SwitchOrder order = most_connected_order(problem.adjacency, SwitchId{0});
  SwitchRanks ranks(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) ranks[order[i]] = i;
  SafeRoutes routes{std::move(wanted), SpanningTree(turns, up_down_spanning_tree(problem.adjacency, ranks)),
                    LaneGraph::up_then_down(turns, ranks), true};
  reroute_refused(targets, routes.lanes, routes.tree, loads, routes.tables);
  reroute(targets, {.most = 2}, &routes.lanes, loads, routes.tables);

  // Routes without a cycle of channels have none on any lanes.
  routes.lanes = LaneGraph(turns, budget, LaneChoice::Scattered);
  drop_unused_dependencies(turns, targets, routes);
  return routes;
}

void drop_unused_dependencies(const Turns& turns, const Targets& targets, SafeRoutes& routes) {
  const TurnPairs pairs = turn_pairs(turns, routes.tables, targets, routes.tree);
  routes.lanes.clear();
  TurnOrder(turns, pairs).admit_all(routes.lanes);
}

void use_fewer_lanes(const Turns& turns, const Targets& targets, SafeRoutes& routes) {
  const unsigned used = routes.lanes.lanes_used();
  if (used == 1) return;
  const TurnPairs pairs = turn_pairs(turns, routes.tables, targets, routes.tree);
  LaneGraph fewer(turns, used - 1, LaneChoice::Lowest);
  if (TurnOrder(turns, pairs).choose_lanes(fewer)) routes.lanes = std::move(fewer);
}

}  // namespace weft::algorithms::weave
