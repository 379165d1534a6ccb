// The tiers that a tree was meant to have, in spite of cables between the wrong ones.
#pragma once

#include "analysis/diagnosis/blocks.hpp"
#include "topologies/graph/tiers.hpp"

namespace weft::diagnosis {

/// A dragonfly+ is `JoinedTrees`: trees of two tiers, with cables between their spines.
enum class Shape : std::uint8_t { Tree, JoinedTrees, Other };

struct Levels {
  Shape shape = Shape::Other;
  IdVector<SwitchId, unsigned> tiers;
  std::vector<Bundles> neighbours;  // of each switch, without itself
  std::vector<Bundles> up;          // those of the next tier; none if the shape is `Other`
};

Levels find_levels(const Fabric& fabric);

}  // namespace weft::diagnosis
