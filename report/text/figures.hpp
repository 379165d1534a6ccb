#pragma once

#include <vector>

#include "support/figure.hpp"
#include "support/json.hpp"
#include "support/statistics.hpp"

namespace weft::report {

/// An object with a member for each.
Json figures_json(const std::vector<Figure>& figures);
/// "yes", "1,234" or "0.5123".
std::string figure_text(const Figure& figure);

/// "0.787 +/- 0.004", or the mean alone if the runs agree.
std::string estimate_text(const Estimate& estimate, int decimals);
/// {"mean", "margin", "min", "max"}
Json estimate_json(const Estimate& estimate);

}  // namespace weft::report
