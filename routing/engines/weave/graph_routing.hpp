#pragma once

#include "routing/engines/weave/problem.hpp"
#include "routing/engines/weave/rated_routing.hpp"

namespace weft::algorithms::weave {

/// Routes any fabric, with a lane for each turn, in at most `budget` lanes.
RatedRouting route_graph(const Problem& problem, unsigned budget);

/// As above, but keeps as much as it can of `start`, complete tables of any quality, and runs no passes on
/// them.
RatedRouting route_graph_from(const Problem& problem, unsigned budget, ForwardingTables start);

}  // namespace weft::algorithms::weave
