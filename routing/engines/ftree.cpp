// Fat-tree routing: complete tables with no credit loop on one lane, for trees of any height, damaged or not.
//
// Each host gets a trunk, a path from its leaf to the top, and every route joins the trunk as early as an
// up/down path can. In a full tree each cable thus carries one destination down from the top. Routes whose
// way is cut take turns at the other cables, without regard to load, so all leaves are routed in parallel.

#include "routing/engines/common/trunk_routes.hpp"
#include "routing/engines/common/up_down_paths.hpp"
#include "routing/engines/engines.hpp"
#include "support/log.hpp"

namespace weft::algorithms {

Routing route_ftree(const Fabric& fabric, const EngineOptions& options) {
  const Adjacency adjacency(fabric.graph());
  const Destinations destinations = sort_destinations(fabric, options);
  const SwitchRanking ranking(fabric, adjacency, destinations, options.root_switches);
  if (!ranking.tree_like && !destinations.host_classes.empty()) {
    warn("ftree: most cables join two leaves, so this is no fat tree; routes may be long and unbalanced");
  }
  ForwardingTables tables(fabric);
  for (const unsigned offset : IdRange<unsigned>(0, lid_offsets(destinations))) {
    TrunkPlanner planner(adjacency, ranking, offset);
    for (const DestinationGroups& groups : hosts_at_offset(destinations, offset))
      route_along_trunks(adjacency, ranking, groups, planner.plan(groups), tables);
  }
  route_management_up_down(adjacency, ranking.rank, destinations.management, tables);
  return {.tables = std::move(tables),
          .multicast = {broadcast_group(fabric.graph(), up_down_spanning_tree(adjacency, ranking.rank))}};
}

}  // namespace weft::algorithms
