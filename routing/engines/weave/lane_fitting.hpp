// From routes that were chosen with no thought for lanes to routes without credit loops.
#pragma once

#include "routing/engines/weave/lane_graph.hpp"
#include "routing/engines/weave/problem.hpp"
#include "routing/engines/weave/spanning_tree.hpp"
#include "routing/engines/weave/turn_pairs.hpp"

namespace weft::algorithms::weave {

/// Tables, and lanes that admit both their routes and multicast over the tree.
struct SafeRoutes {
  ForwardingTables tables;
  SpanningTree tree;
  LaneGraph lanes;
  bool rerouted = false;  // whether any route had to change
};

/// The turns of the routes to `targets`, and of multicast.
TurnPairs turn_pairs(const Turns& turns, const ForwardingTables& tables, const Targets& targets,
                     const SpanningTree& tree);

/// Keeps all of `wanted` if its turns fit the budget. Otherwise the lanes admit as much of it as they can,
/// the most used turns first, and the other routes find new paths. `loads` counts the routes to the hosts
/// among `targets`.
SafeRoutes keep_most_routes(const Problem& problem, unsigned budget, const Targets& targets,
                            ForwardingTables wanted, Loads& loads);

/// Gives up all routes that go up after going down. Where most routes would have to change anyway, as on one
/// lane or in a sparse random graph, this leaves shorter and less crowded paths.
SafeRoutes start_up_then_down(const Problem& problem, unsigned budget, const Targets& targets,
                              ForwardingTables wanted, Loads& loads);

/// Has the lanes forget what no route needs any more, which makes room for other routes.
void drop_unused_dependencies(const Turns& turns, const Targets& targets, SafeRoutes& routes);

/// Chooses the lanes of all turns afresh, if that takes fewer.
void use_fewer_lanes(const Turns& turns, const Targets& targets, SafeRoutes& routes);

}  // namespace weft::algorithms::weave
