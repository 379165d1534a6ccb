#pragma once

#include <string>

#include "support/json.hpp"
#include "support/statistics.hpp"

namespace weft {

/// "0.787 +/- 0.004", or the mean alone if the runs agree.
std::string estimate_text(const Estimate& estimate, int decimals);
/// {"mean", "margin", "min", "max"}
Json estimate_json(const Estimate& estimate);

}  // namespace weft
