#pragma once

#include <optional>

#include "routing/engines/common/acyclic_turns.hpp"
#include "routing/engines/common/source_groups.hpp"

namespace weft {

/// Puts every route of loop-free `tables`, the switches' own included, on a lane so that no lane has a credit
/// loop. Host routes go first, and so fill the lowest lanes. Nothing if `lanes` are not enough.
std::optional<PathLevels> assign_lanes(const Fabric& fabric, const SourceGroups& sources,
                                       const ForwardingTables& tables, unsigned lanes);

using Lanes = std::vector<AcyclicTurns>;

/// As above, adding to the turns that `lanes` already allow.
std::optional<PathLevels> assign_lanes(const Fabric& fabric, const SourceGroups& sources,
                                       const ForwardingTables& tables, Lanes& lanes);

/// Adds the turns of as many routes as will fit: host routes, then, if all of those do, the others.
void admit_what_fits(const Fabric& fabric, const SourceGroups& sources, const ForwardingTables& tables,
                     Lanes& lanes);

}  // namespace weft
