#pragma once

#include "routing/engines/common/source_groups.hpp"

namespace weft::algorithms {

/// Gives each unused lane of the budget to the used lane with the most host routes to share, and deals that
/// lane's destinations out among them. Part of a lane without credit loops has none either.
void spread_over_lanes(const Fabric& fabric, const SourceGroups& sources, unsigned lanes, PathLevels& levels);

}  // namespace weft::algorithms
