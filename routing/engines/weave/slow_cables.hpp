#pragma once

#include <vector>

#include "routing/engines/weave/problem.hpp"

namespace weft::algorithms::weave {

/// Sets of cables that routes might do better without: first the most degraded, then those and the next, and
/// so on. A cable is degraded if it has at most a quarter of the rate that other cables have at both its
/// ends. No set splits the fabric.
std::vector<std::vector<CableId>> degraded_cables(const Problem& problem);

}  // namespace weft::algorithms::weave
