#pragma once

#include "report/text/rendered.hpp"
#include "topologies/compare/diff.hpp"

namespace weft {

/// The text shows the first differences of each kind unless `all`; the JSON has every one.
Rendered render(const compare::FabricDiff& difference, bool all);

}  // namespace weft
