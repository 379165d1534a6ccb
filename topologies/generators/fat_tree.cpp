// Fat trees of equal switches, plain and rail-optimised.
#include <cmath>

#include "topologies/generators/generators.hpp"
#include "topologies/generators/tree.hpp"

namespace weft::generators {
namespace {

unsigned even_radix(const Spec& spec, unsigned fallback) {
  const unsigned radix = spec.count("radix", fallback, 2, max_ports);
  if (radix % 2 != 0) spec.refuse("radix", "even");
  return radix;
}

}  // namespace

FabricDraft generate_fat_tree(const Spec& spec) {
  const unsigned radix = even_radix(spec, 36);
  const unsigned levels = spec.count("levels", 2, 2, max_tree_levels);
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
FabricDraft generate_rail(const Spec& spec) {
  const unsigned radix = even_radix(spec, 64);
  const unsigned per_unit = radix / 2;
  const unsigned rails = spec.count("rails", 8, 1, 64);
  const unsigned nodes = spec.count("nodes", per_unit, 1, max_unicast_lid);
  const std::size_t units = divide_up(nodes, per_unit);
  Tree tree{radix, 2, per_unit, units * rails};
  while (most_leaves(radix, tree.levels) < tree.leaves) {
    if (++tree.levels > max_tree_levels) {
      spec.fail(fmt::format("{} leaves of radix {} need more than the limit of {} levels", tree.leaves, radix,
                            max_tree_levels));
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

}  // namespace weft::generators
