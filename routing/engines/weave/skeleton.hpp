#pragma once

#include <span>

#include "routing/engines/common/acyclic_turns.hpp"
#include "routing/engines/weave/problem.hpp"

namespace weft::weave {

/// Looks for shortest paths that fit `lanes`, with no regard for balance: one tree for each switch, in the
/// order of `roots`, written to the row of the switch's own LID. Returns false at the first switch that finds
/// no lane.
bool grow_skeleton(const Problem& problem, std::span<const SwitchId> roots, std::span<AcyclicTurns> lanes,
                   ForwardingTables& tables);

}  // namespace weft::weave
