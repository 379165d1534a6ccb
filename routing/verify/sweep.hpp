#pragma once

#include "routing/verify/exits.hpp"
#include "routing/verify/route_totals.hpp"
#include "routing/verify/turns.hpp"

namespace weft::verifier {

/// Follows every route, and adds the dependencies of those that arrive to `turns`.
RouteTotals sweep_routes(const Fabric& fabric, const Routing& routing, const LaneMap& lanes,
                         const Exits& exits, Turns& turns);

}  // namespace weft::verifier
