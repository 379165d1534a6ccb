// Deadlock-free SSSP: the routes of SSSP, divided among lanes so that none holds a credit loop.
//
// Domke, Hoefler and Nagel, "Deadlock-Free Oblivious Routing for Arbitrary Topologies", 2011. Routes are
// chosen with no thought for lanes, so fabrics with long cycles, such as large tori, can need more than there
// are. Unlike OpenSM's, the lanes also cover routes that start at a switch.

#include "routing/engines/common/lane_assignment.hpp"
#include "routing/engines/common/spread_lanes.hpp"
#include "routing/engines/engines.hpp"
#include "support/error.hpp"

namespace weft::algorithms {

Routing route_dfsssp(const Fabric& fabric, const EngineOptions& options) {
  Routing routing = route_sssp(fabric, options);
  const SourceGroups sources(fabric);
  auto levels = assign_lanes(fabric, sources, routing.tables, options.lanes);
  if (!levels) {
    throw JobFailure(fmt::format(
        "dfsssp is out of lanes: its routes need more than {} to be free of credit loops; "
        "allow more, by --lanes and any QoS options, or use the weave engine, which keeps to any budget",
        options.lanes));
  }
  routing.levels = std::move(*levels);
  if (options.spread_lanes) spread_over_lanes(fabric, sources, options.lanes, routing.levels);
  return routing;
}

}  // namespace weft::algorithms
