#pragma once

#include <optional>

#include "routing/engines/common/source_groups.hpp"

namespace weft::algorithms {

/// Puts every route of loop-free `tables`, the switches' own included, on a lane so that no lane has a credit
/// loop. Host routes go first, and so fill the lowest lanes. Nothing if `lanes` are not enough.
std::optional<PathLevels> assign_lanes(const Fabric& fabric, const SourceGroups& sources,
                                       const ForwardingTables& tables, unsigned lanes);

}  // namespace weft::algorithms
