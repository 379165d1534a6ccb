#pragma once

#include <optional>
#include <span>

namespace weft {

/// Half the 95% confidence interval of the mean of independent draws, by Student's t. One draw gives none.
std::optional<double> margin_of_mean(std::span<const double> sample, double mean);

/// What a sample of independent runs says of a figure.
struct Estimate {
  double mean = 0;
  std::optional<double> margin;  // half the 95% confidence interval, by Student's t; none from one run
  double least = 0;
  double most = 0;
};

/// All zero for an empty sample.
Estimate estimate(std::span<const double> sample);

}  // namespace weft
