#include "topologies/generators/tree.hpp"

#include <array>

namespace weft::generators {
namespace {

/// How one level is cabled to the one below.
struct Stage {
  unsigned fan_in;   // subtrees that it joins into one
  unsigned uplinks;  // of a switch below
  unsigned parents;  // over how many switches those are spread
};

Stage stage_of(const Tree& tree, unsigned level, std::size_t subtrees) {
  const unsigned uplinks = level == 1 ? tree.leaf_uplinks : tree.radix / 2;
  if (level + 1 < tree.levels) return {tree.radix / 2, uplinks, uplinks};
  unsigned parents = 1;
  while (uplinks % parents != 0 || std::size_t{parents} * tree.radix < subtrees * uplinks) ++parents;
  return {tree.radix, uplinks, parents};
}

std::vector<NodeId> add_level(FabricBuilder& builder, const Tree& tree, unsigned level, std::size_t count) {
  constexpr std::array<std::string_view, max_tree_levels> roles{"leaf", "spine", "core", "root"};
  std::vector<NodeId> switches(count);
  for (std::size_t i = 0; i < count; ++i) {
    switches[i] = builder.add_switch(fmt::format("{}{:04}", roles.at(level), i + 1), tree.radix,
                                     {static_cast<int>(level), static_cast<int>(i)});
  }
  return switches;
}

}  // namespace

std::size_t most_leaves(unsigned radix, unsigned levels) {
  std::size_t leaves = radix;
  for (unsigned level = 2; level < levels; ++level) leaves *= radix / 2;
  return leaves;
}

double Tree::switch_count() const {
  std::size_t subtrees = leaves;
  double width = 1;
  auto total = static_cast<double>(leaves);
  for (unsigned level = 1; level < levels; ++level) {
    const Stage stage = stage_of(*this, level, subtrees);
    width *= stage.parents;
    subtrees = divide_up(subtrees, stage.fan_in);
    total += width * static_cast<double>(subtrees);
  }
  return total;
}

std::vector<NodeId> add_leaves(FabricBuilder& builder, const Tree& tree) {
  return add_level(builder, tree, 0, tree.leaves);
}

void add_upper_levels(FabricBuilder& builder, const Tree& tree, const std::vector<NodeId>& leaves) {
  std::vector<NodeId> below = leaves;
  std::size_t width = 1;  // `below` holds this many top switches of each subtree in turn
  for (unsigned level = 1; level < tree.levels; ++level) {
    const std::size_t subtrees = below.size() / width;
    const Stage stage = stage_of(tree, level, subtrees);
    std::vector<NodeId> above =
        add_level(builder, tree, level, divide_up(subtrees, stage.fan_in) * width * stage.parents);
    for (std::size_t i = 0; i < below.size(); ++i) {
      const std::size_t first = (i / width / stage.fan_in * width + i % width) * stage.parents;
      builder.skip_ports_through(below[i], tree.radix - stage.uplinks);
      for (unsigned p = 0; p < stage.parents; ++p)
        builder.connect(below[i], above[first + p], stage.uplinks / stage.parents);
    }
    below = std::move(above);
    width *= stage.parents;
  }
}

}  // namespace weft::generators
