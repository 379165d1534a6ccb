// Up/down routing: complete tables with no credit loop on one lane, for any fabric.
//
// Switches are ranked, and no route goes up after going down. Among the shortest such paths each switch takes
// its least loaded port. It runs on one thread. Outside trees, paths can be long and crowd round the top
// switch.
//
// Schroeder et al., "Autonet: a high-speed, self-configuring local area network using point-to-point links",
// 1991.

#include "routing/engines/common/up_down_paths.hpp"
#include "routing/engines/engines.hpp"

namespace weft {

Routing route_updn(const Fabric& fabric, const EngineOptions& options) {
  const Adjacency adjacency(fabric.graph());
  const Destinations destinations = sort_destinations(fabric, options);
  const SwitchRanking ranking(fabric, adjacency, destinations, options.root_switches);
  UpDownPaths paths(adjacency, ranking);
  ForwardingTables tables(fabric);
  for (const DestinationGroups& hosts : destinations.host_classes) paths.route_all(hosts, true, tables);
  paths.route_all(destinations.management, false, tables);
  return {std::move(tables), {}};
}

}  // namespace weft
