#pragma once

#include "harness/serving.hpp"
#include "report/text/rendered.hpp"

namespace weft {

/// What is being served, and how to reach it.
Rendered render(const harness::ServedMachine& machine);

/// The nodes and links that injected faults affect.
Rendered render_faults(const std::vector<std::string>& effects);

}  // namespace weft
