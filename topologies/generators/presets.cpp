// Fabrics modelled on machines of Moscow State University. docs/fabrics.md says which facts are assumed.
#include "topologies/ethernet/management.hpp"
#include "topologies/generators/generators.hpp"
#include "topologies/generators/grid.hpp"
#include "topologies/generators/tree.hpp"

namespace weft::generators {
namespace {

/// Nodes of one kind, filling chassis in turn.
struct Partition {
  std::string_view name;
  unsigned nodes;
  unsigned per_chassis;
  unsigned switches_per_chassis;
};

/// The chassis switches are the leaves; the two levels above are the chips of one director per uplink.
FabricDraft chassis_under_directors(const Spec& spec, const std::vector<Partition>& partitions, Tree tree,
                                    LinkSpeed speed) {
  for (const Partition& part : partitions)
    tree.leaves += divide_up(part.nodes, part.per_chassis) * part.switches_per_chassis;
  FabricBuilder builder(spec.name(), {LinkWidth::X4, speed});
  const std::vector<NodeId> leaves = add_leaves(builder, tree);
  std::size_t first_leaf = 0;
  for (const Partition& part : partitions) {
    for (unsigned node = 0; node < part.nodes; ++node) {
      const std::string name = fmt::format("{}{:03}-{:02} HCA-1", part.name, node / part.per_chassis + 1,
                                           node % part.per_chassis + 1);
      builder.connect(builder.add_adapter(name),
                      leaves[first_leaf + node / (part.per_chassis / part.switches_per_chassis)]);
    }
    first_leaf += divide_up(part.nodes, part.per_chassis) * part.switches_per_chassis;
  }
  add_upper_levels(builder, tree, leaves);
  return std::move(builder).finish_draft("fattree");
}

FabricDraft managed(FabricDraft draft, const eth::ManagementLayout& layout) {
  draft.ethernet = eth::generate_management_network(draft, layout);
  return draft;
}

}  // namespace

FabricDraft generate_lomonosov(const Spec& spec) {
  return managed(chassis_under_directors(spec, {{"cpu", 5120, 32, 2}, {"gpu", 777, 16, 2}},
                                         {.radix = 36, .levels = 3, .leaf_uplinks = 16}, LinkSpeed::Qdr),
                 eth::lomonosov_management);
}

FabricDraft generate_chebyshev(const Spec& spec) {
  return managed(chassis_under_directors(spec, {{"node", 625, 10, 1}},
                                         {.radix = 24, .levels = 3, .leaf_uplinks = 10}, LinkSpeed::Ddr),
                 eth::chebyshev_management);
}

FabricDraft generate_lomonosov2(const Spec& spec) {
  constexpr unsigned most_racks = 19;  // fills the 36 ports
  const Grid grid{.family = "hyperx",
                  .row = Row::Clique,
                  .sizes = {spec.count("racks", 6, 1, most_racks), 8, 4},
                  .hosts = 8,
                  .cables = 1,
                  .least_radix = 36,
                  .rate = {LinkWidth::X4, LinkSpeed::Fdr}};
  return managed(build_grid(spec, grid), eth::lomonosov2_management);
}

}  // namespace weft::generators
