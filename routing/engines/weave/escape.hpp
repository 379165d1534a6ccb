#pragma once

#include "routing/engines/common/acyclic_turns.hpp"
#include "routing/engines/weave/problem.hpp"

namespace weft::weave {

/// Routes any fabric in one lane, with detours where it must. Freezes `lane` in an up*/down* order and writes
/// a tree that fits it to the row of each switch's own LID.
void grow_escape(const Problem& problem, const ForwardingTables& wanted, AcyclicTurns& lane,
                 ForwardingTables& tables);

}  // namespace weft::weave
