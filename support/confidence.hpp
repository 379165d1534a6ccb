#pragma once

#include <optional>
#include <span>

namespace weft {

/// Half the 95% confidence interval of the mean of independent draws, by Student's t. One draw gives none.
std::optional<double> margin_of_mean(std::span<const double> sample, double mean);

}  // namespace weft
