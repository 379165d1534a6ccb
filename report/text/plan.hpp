#pragma once

#include "planning/planning.hpp"
#include "report/text/rendered.hpp"

namespace weft {

/// The text shows the front, the best of each other family and the chosen design; with `all`, every design.
Rendered render(const plan::Plan& plan, bool all);

}  // namespace weft
