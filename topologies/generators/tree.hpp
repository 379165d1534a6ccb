// The switches of a fat tree. Each level below the top joins up to radix/2 subtrees, and the top up to
// `radix`. A partly filled tree has fewer top switches, with parallel cables: the smallest divisor of the
// uplink count that gives enough ports.
#pragma once

#include <cstddef>
#include <vector>

#include "support/divide_up.hpp"
#include "topologies/builder.hpp"

namespace weft::generators {

constexpr unsigned max_tree_levels = 4;

std::size_t most_leaves(unsigned radix, unsigned levels);

struct Tree {
  unsigned radix;
  unsigned levels;
  unsigned leaf_uplinks;
  std::size_t leaves;  // at most `most_leaves`

  double switch_count() const;
};

std::vector<NodeId> add_leaves(FabricBuilder& builder, const Tree& tree);

/// Call it once the hosts are attached. Uplinks take a switch's highest ports, however few others are used.
void add_upper_levels(FabricBuilder& builder, const Tree& tree, const std::vector<NodeId>& leaves);

}  // namespace weft::generators
