#pragma once

#include "routing/engines/common/lane_assignment.hpp"
#include "routing/engines/weave/problem.hpp"

namespace weft::weave {

/// Complete tables in which every route leads upward in the ranks of some lane.
struct Woven {
  ForwardingTables tables;
  Lanes lanes;
};

/// A routing within the lane budget, as short as can be found but not balanced. It always succeeds.
/// `shortest` is any routing with shortest paths, to compare lengths with.
Woven starting_point(const Problem& problem, const ForwardingTables& shortest);

}  // namespace weft::weave
