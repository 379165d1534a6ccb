#include "support/statistics.hpp"

#include <cmath>
#include <vector>

#include <gtest/gtest.h>

namespace weft {
namespace {

TEST(Estimate, IntervalsFollowStudentsT) {
  const Estimate five = estimate(std::vector<double>{1, 2, 3, 4, 5});
  EXPECT_EQ(five.mean, 3);
  EXPECT_NEAR(five.margin.value(), 2.776 * std::sqrt(0.5), 1e-3);
  EXPECT_FALSE(estimate(std::vector<double>{1}).margin);
}

}  // namespace
}  // namespace weft
