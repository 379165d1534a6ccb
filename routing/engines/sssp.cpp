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

namespace weft::algorithms {

Routing route_sssp(const Fabric& fabric, const EngineOptions& options) {
  const Adjacency adjacency(fabric.graph());
  const Destinations destinations = in_locality_order(sort_destinations(fabric, options), adjacency);
  ForwardingTables tables(fabric);
  for (const unsigned offset : IdRange<unsigned>(0, lid_offsets(destinations))) {
    ChannelLoads loads(fabric.graph(), options.weigh_by_rate && !options.ignore_rates);
    Balancer balancer(adjacency, loads, tables);
    for (const DestinationGroups& groups : hosts_at_offset(destinations, offset))
      offset == 0 ? balancer.route(groups) : balancer.route_further_lids(groups);
  }
  route_management(adjacency, destinations.management, tables);
  return {std::move(tables), {}};
}

}  // namespace weft::algorithms
