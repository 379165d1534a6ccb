#pragma once

#include <cstdint>

#include "routing/engines/common/adjacency.hpp"
#include "routing/engines/common/destinations.hpp"

namespace weft::algorithms {

/// False if most cables join two switches that have a usual share of the compute nodes, as in a torus.
bool is_tree_like(const SwitchGraph& graph, const Destinations& destinations);

/// Which way is up, for up/down routing.
///
/// A tree has many top switches, and no path that goes up and then down joins two of them. `rank` therefore
/// hangs each part of the fabric from one switch, in a tree a well-cabled leaf, with all that is above that
/// leaf turned over. Paths between hosts stay as they are, and the other routes turn near that leaf.
struct SwitchRanking {
  /// Throws InputError if a root is no switch of the fabric.
  SwitchRanking(const Fabric& fabric, const Adjacency& adjacency, const Destinations& destinations,
                const std::vector<Guid>& roots);

  bool tree_like;
  /// Less is nearer the top. It follows the given roots, or else a tree's tiers, or else the most central
  /// switch.
  IdVector<SwitchId, std::uint64_t> depth;
  /// All different. Every switch but the first of its part has a neighbour of lower rank, which is "up".
  IdVector<SwitchId, std::uint32_t> rank;
};

}  // namespace weft::algorithms
