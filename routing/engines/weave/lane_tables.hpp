#pragma once

#include "routing/engines/weave/lane_graph.hpp"
#include "routing/engines/weave/problem.hpp"

namespace weft::algorithms::weave {

/// SL-to-VL tables that give every service level the lanes of `lanes`, or one lane if that is null. When
/// lanes are spread, further levels repeat them on further lanes, as often as the budget allows. One lane
/// needs no tables unless it is spread.
LaneMap lane_tables(const Problem& problem, const LaneGraph* lanes);

}  // namespace weft::algorithms::weave
