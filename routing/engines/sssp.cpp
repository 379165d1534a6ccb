// SSSP routing: shortest paths, balanced over the whole fabric. It does not avoid credit loops.
//
// Hoefler, Schneider and Lumsdaine, "Optimized Routing for Large-Scale InfiniBand Networks", 2009. Each host
// in turn gets a tree of cheapest paths, a channel costing as much as the routes already on it. The paper
// keeps paths shortest with huge initial weights; that leaves a choice only within the shortest-path DAG of
// the host's switch, which is built once for all its hosts and searched without a heap.
//
// Switches are routed in parallel batches (see ChannelLoads). A larger batch would suit more cores, but its
// members cannot see each other's load.

#include "routing/engines/common/balancer.hpp"
#include "routing/engines/common/management_routes.hpp"
#include "routing/engines/common/switch_orders.hpp"
#include "routing/engines/engines.hpp"

namespace weft {

Routing route_sssp(const Fabric& fabric, const EngineOptions& options) {
  const Adjacency adjacency(fabric.graph());
  const Destinations destinations = in_locality_order(sort_destinations(fabric, options), adjacency);
  ForwardingTables tables(fabric);
  ChannelLoads loads(fabric.graph(), options.weigh_by_rate);
  Balancer balancer(adjacency, loads, tables);
  for (const DestinationGroups& groups : destinations.host_classes) balancer.route(groups);
  route_management(adjacency, destinations.management, tables);
  return {std::move(tables), {}};
}

}  // namespace weft
