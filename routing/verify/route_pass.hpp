#pragma once

#include "routing/paths/forwarding.hpp"
#include "routing/verify/route_totals.hpp"
#include "routing/verify/sources.hpp"
#include "routing/verify/turns.hpp"

namespace weft::verifier {

/// What all steps of one verdict work on.
struct Subject {
  const Fabric& fabric;
  const Routing& routing;
  HostSet hosts = all_hosts(fabric.graph());
  paths::Forwarding forwarding{fabric.graph(), routing};
  LevelSet levels = levels_in_use(fabric, routing.levels);
};

struct RoutePass {
  Turns turns;  // of the routes that arrive
  /// Under `LevelUse::Connections` a route may go by several levels, so only the forwarding loops hold.
  RouteTotals totals;
};

/// Follows every route.
RoutePass count_routes(const Subject& subject, LevelUse use);
/// Follows the routes to the subject's hosts, on their own levels. Only the sums over host pairs hold.
RouteTotals count_host_routes(const Subject& subject);

}  // namespace weft::verifier
