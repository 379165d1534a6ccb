// Switches from which a grid can be grown.
#pragma once

#include <vector>

#include "topologies/graph/tiers.hpp"

namespace weft::graphs {

/// Whether the cables from `at` to `a` and to `b` are two sides of a square without a diagonal.
bool span_square(const Neighbours& neighbours, SwitchId at, SwitchId a, SwitchId b);

struct GridSeed {
  /// A switch's neighbours by dimension.
  using Star = std::vector<std::vector<SwitchId>>;

  SwitchId centre{};
  std::size_t squares = 0;
  Star star;
};

/// From a sample of the switches with the most neighbours, those with the most squares first.
std::vector<GridSeed> grid_seeds(const Neighbours& neighbours);

}  // namespace weft::graphs
