#pragma once

#include "routing/engines/weave/problem.hpp"
#include "routing/engines/weave/rated_routing.hpp"

namespace weft::algorithms::weave {

/// Routes a fat tree on one lane: destination-mod-k, repaired round the damage and then improved.
RatedRouting route_tree(const Problem& problem);

}  // namespace weft::algorithms::weave
