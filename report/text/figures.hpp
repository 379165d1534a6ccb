#pragma once

#include <vector>

#include "support/figure.hpp"
#include "support/json.hpp"

namespace weft::report {

/// An object with a member for each.
Json figures_json(const std::vector<Figure>& figures);
/// "yes", "1,234" or "0.5123".
std::string figure_text(const Figure& figure);

}  // namespace weft::report
