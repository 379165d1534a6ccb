// Fat trees of equal switches, plain and rail-optimised.
//
// Each level below the top joins up to radix/2 subtrees; the top joins up to `radix`. A partly filled tree
// has fewer top switches, with parallel cables: the smallest divisor of the uplink count that has enough
// ports.
#include <array>
#include <cmath>

#include "topologies/builder.hpp"
#include "topologies/generators/generators.hpp"
#include "topologies/generators/limits.hpp"

namespace weft {
namespace {

constexpr unsigned max_levels = 4;

constexpr std::size_t divide_up(std::size_t a, std::size_t b) { return (a + b - 1) / b; }

std::size_t most_leaves(unsigned radix, unsigned levels) {
  std::size_t leaves = radix;
  for (unsigned level = 2; level < levels; ++level) leaves *= radix / 2;
  return leaves;
}

struct Tree {
  unsigned radix;
  unsigned levels;
  unsigned leaf_uplinks;
  std::size_t leaves;

  bool is_top(unsigned level) const { return level + 1 == levels; }
  unsigned uplinks_into(unsigned level) const { return level == 1 ? leaf_uplinks : radix / 2; }
  unsigned fan_in(unsigned level) const { return is_top(level) ? radix : radix / 2; }

  /// Over how many switches of `level` a switch below spreads its uplinks.
  unsigned parents(unsigned level, std::size_t subtrees) const {
    const unsigned uplinks = uplinks_into(level);
    if (!is_top(level)) return uplinks;
    unsigned count = 1;
    while (uplinks % count != 0 || std::size_t{count} * radix < subtrees * uplinks) ++count;
    return count;
  }

  double switch_count() const {
    std::size_t subtrees = leaves;
    double width = 1;
    auto total = static_cast<double>(leaves);
    for (unsigned level = 1; level < levels; ++level) {
      width *= parents(level, subtrees);
      subtrees = divide_up(subtrees, fan_in(level));
      total += width * static_cast<double>(subtrees);
    }
    return total;
  }
};

NodeId add_switch(FabricBuilder& builder, const Tree& tree, unsigned level, int index) {
  constexpr std::array<std::string_view, max_levels> roles{"leaf", "spine", "core", "root"};
  return builder.add_switch(fmt::format("{}{:04}", roles.at(level), index + 1), tree.radix,
                            {static_cast<int>(level), index});
}

std::vector<NodeId> add_leaves(FabricBuilder& builder, const Tree& tree) {
  std::vector<NodeId> leaves(tree.leaves);
  for (std::size_t i = 0; i < leaves.size(); ++i)
    leaves[i] = add_switch(builder, tree, 0, static_cast<int>(i));
  return leaves;
}

/// Uplinks take a switch's highest ports, however few of the others are used.
void add_upper_levels(FabricBuilder& builder, const Tree& tree, std::vector<NodeId> below) {
  std::size_t width = 1;  // `below` holds this many top switches of each subtree in turn
  for (unsigned level = 1; level < tree.levels; ++level) {
    const std::size_t subtrees = below.size() / width;
    const unsigned uplinks = tree.uplinks_into(level);
    const unsigned parents = tree.parents(level, subtrees);
    std::vector<NodeId> above(divide_up(subtrees, tree.fan_in(level)) * width * parents);
    for (std::size_t i = 0; i < above.size(); ++i)
      above[i] = add_switch(builder, tree, level, static_cast<int>(i));
    for (std::size_t i = 0; i < below.size(); ++i) {
      const std::size_t first = (i / width / tree.fan_in(level) * width + i % width) * parents;
      builder.skip_ports_through(below[i], tree.radix - uplinks);
      for (unsigned p = 0; p < parents; ++p) builder.connect(below[i], above[first + p], uplinks / parents);
    }
    below = std::move(above);
    width *= parents;
  }
}

unsigned even_radix(const FabricSpec& spec, unsigned fallback) {
  const unsigned radix = spec.count("radix", fallback, 2, max_ports);
  if (radix % 2 != 0) spec.refuse("radix", "even");
  return radix;
}

}  // namespace

FabricDraft generate_fat_tree(const FabricSpec& spec) {
  const unsigned radix = even_radix(spec, 36);
  const unsigned levels = spec.count("levels", 2, 2, max_levels);
  const auto uplinks = static_cast<unsigned>(std::lround(radix / (1 + spec.real("taper", 1, 1, radix - 1))));
  if (spec.count("hosts", 1, 1, UINT32_MAX) > radix - uplinks) {
    spec.refuse("hosts",
                fmt::format("at most {}: it counts a leaf's hosts, and nodes= counts all", radix - uplinks));
  }
  const unsigned per_leaf = spec.count("hosts", radix - uplinks, 1, radix - uplinks);
  const std::size_t capacity = most_leaves(radix, levels) * per_leaf;
  const std::size_t nodes =
      spec.count("nodes", static_cast<unsigned>(capacity), 1, static_cast<unsigned>(capacity));
  const Tree tree{radix, levels, uplinks, divide_up(nodes, per_leaf)};
  require_buildable(spec, tree.switch_count(), static_cast<double>(nodes), radix);

  FabricBuilder builder(spec.name());
  const std::vector<NodeId> leaves = add_leaves(builder, tree);
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    builder.attach_hosts(leaves[i], std::min<std::size_t>(per_leaf, nodes - i * per_leaf));
  }
  add_upper_levels(builder, tree, leaves);
  return std::move(builder).finish_draft("fattree");
}

// Nodes come in units of radix/2. Adapter r of every node of a unit goes to that unit's leaf for rail r.
// Leaves are ordered by rail, so that in three levels a rail shares as few groups of spines as it can.
FabricDraft generate_rail(const FabricSpec& spec) {
  const unsigned radix = even_radix(spec, 64);
  const unsigned per_unit = radix / 2;
  const unsigned rails = spec.count("rails", 8, 1, 64);
  const unsigned nodes = spec.count("nodes", per_unit, 1, max_unicast_lid);
  const std::size_t units = divide_up(nodes, per_unit);
  Tree tree{radix, 2, per_unit, units * rails};
  while (most_leaves(radix, tree.levels) < tree.leaves) {
    if (++tree.levels > max_levels) {
      spec.fail(fmt::format("{} leaves of radix {} need more than the limit of {} levels", tree.leaves, radix,
                            max_levels));
    }
  }
  require_buildable(spec, tree.switch_count(), 1.0 * nodes * rails, radix);

  FabricBuilder builder(spec.name(), {LinkWidth::X4, LinkSpeed::Ndr});
  const std::vector<NodeId> leaves = add_leaves(builder, tree);
  for (unsigned node = 0; node < nodes; ++node) {
    for (unsigned rail = 0; rail < rails; ++rail) {
      builder.connect(builder.add_adapter(fmt::format("node{:05} HCA-{}", node + 1, rail + 1)),
                      leaves[rail * units + node / per_unit]);
    }
  }
  add_upper_levels(builder, tree, leaves);
  return std::move(builder).finish_draft("rail");
}

}  // namespace weft
