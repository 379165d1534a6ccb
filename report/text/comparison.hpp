#pragma once

#include "analysis/comparison.hpp"
#include "report/text/rendered.hpp"

namespace weft {

Rendered render(const Fabric& fabric, const std::vector<analysis::Contender>& contenders);

}  // namespace weft
