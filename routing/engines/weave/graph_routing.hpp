#pragma once

#include "routing/engines/weave/problem.hpp"
#include "routing/engines/weave/woven.hpp"

namespace weft::weave {

/// Routes any fabric, with a lane for each turn, in at most `budget` lanes.
Woven route_graph(const Problem& problem, unsigned budget);

/// As above, but keeps as much as it can of `start`, complete tables of any quality, and runs no sweeps on
/// them.
Woven route_graph_from(const Problem& problem, unsigned budget, ForwardingTables start);

}  // namespace weft::weave
