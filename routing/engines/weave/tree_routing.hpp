#pragma once

#include "routing/engines/weave/problem.hpp"
#include "routing/engines/weave/woven.hpp"

namespace weft::weave {

/// Routes a fat tree on one lane: destination-mod-k, repaired round the damage and then improved.
Woven route_tree(const Problem& problem);

}  // namespace weft::weave
