#pragma once

#include <optional>
#include <span>

namespace weft {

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
