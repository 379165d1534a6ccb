#pragma once

#include "routing/verify/load_bound.hpp"
#include "routing/verify/route_pass.hpp"

namespace weft::verifier {

/// The best bound of each kind in each connected part, for the host-to-host routes that arrive.
std::vector<LoadBound> load_bounds(const Subject& subject, const RouteTotals& totals);

/// The highest, then the highest before rounding, then the first.
LoadBound highest_bound(const std::vector<LoadBound>& bounds);

}  // namespace weft::verifier
