#include "support/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <boost/math/distributions/students_t.hpp>

namespace weft {

Estimate estimate(std::span<const double> sample) {
  if (sample.empty()) return {};
  const auto [least, most] = std::ranges::minmax(sample);
  const auto count = static_cast<double>(sample.size());
  const double mean = least == most ? least : std::accumulate(sample.begin(), sample.end(), 0.0) / count;
  if (sample.size() == 1) return {mean, std::nullopt, least, most};

  double squares = 0;
  for (const double value : sample) squares += (value - mean) * (value - mean);
  // Long doubles differ between processors, and a sweep's shards may run on any.
  using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  const double t = quantile(boost::math::students_t_distribution<double, InDoubles>(count - 1), 0.975);
  return {mean, t * std::sqrt(squares / (count - 1) / count), least, most};
}

}  // namespace weft
