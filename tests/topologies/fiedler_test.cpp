#include "topologies/graph/fiedler.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include <gtest/gtest.h>

namespace weft::graphs {
namespace {

TEST(Eigenpairs, ARingHasItsSecondEigenvalueTwiceWithVectorsAtRightAngles) {
  for (const std::uint32_t size : {3, 4, 25, 400}) {
    std::vector<WeightedArc> arcs;
    for (std::uint32_t at = 0; at < size; ++at)
      arcs.insert(arcs.end(), {{at, (at + 1) % size, 1}, {(at + 1) % size, at, 1}});
    const auto pairs = smallest_eigenpairs(arcs, std::vector(size, 1.0), 2, Accuracy::Full);
    const auto dot = [&](int a, int b) {
      return std::inner_product(pairs[a].vector.begin(), pairs[a].vector.end(), pairs[b].vector.begin(), 0.0);
    };
    for (const Eigenpair& pair : pairs)
      EXPECT_NEAR(pair.value, 2 - 2 * std::cos(2 * std::numbers::pi / size), 1e-6) << size;
    EXPECT_NEAR(dot(0, 1) / std::sqrt(dot(0, 0) * dot(1, 1)), 0, 1e-6) << size;
  }
}

}  // namespace
}  // namespace weft::graphs
