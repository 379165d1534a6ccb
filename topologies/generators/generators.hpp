// The generators. Each sets `family`, and gives its switches the `coordinates` noted here, counted from 0.
#pragma once

#include "topologies/generator.hpp"

namespace weft::generators {

/// Refuses an oversized design before any of it is built. The sizes are reals so that they cannot overflow.
inline void require_buildable(const Spec& spec, double switches, double hosts, double radix) {
  if (switches + hosts > max_unicast_lid) {
    spec.fail(fmt::format("{:.12g} switches and {:.12g} hosts need more than the limit of {} unicast LIDs",
                          switches, hosts, max_unicast_lid));
  }
  if (radix > max_ports) {
    spec.fail(fmt::format("a switch needs {:.12g} ports; the limit is {}", radix, max_ports));
  }
}

// Families "fattree" and "rail": {level, index in the level}, with the leaves at level 0.
FabricDraft generate_fat_tree(const Spec& spec);
FabricDraft generate_rail(const Spec& spec);

// Families "torus", "mesh" and "hyperx" (a flattened butterfly is one): the position in each dimension.
FabricDraft generate_torus(const Spec& spec);
FabricDraft generate_mesh(const Spec& spec);
FabricDraft generate_hyperx(const Spec& spec);
FabricDraft generate_flattened_butterfly(const Spec& spec);

// Family "dragonfly": {group, router}. Family "dragonfly+": {group, 0 for a leaf or 1 for a spine, index}.
FabricDraft generate_dragonfly(const Spec& spec);
FabricDraft generate_dragonfly_plus(const Spec& spec);

// Family "slimfly": {half, x, y}. Family "random": {index}.
FabricDraft generate_slim_fly(const Spec& spec);
FabricDraft generate_random_regular(const Spec& spec);

// Of the families "fattree", "hyperx" and "fattree".
FabricDraft generate_lomonosov(const Spec& spec);
FabricDraft generate_lomonosov2(const Spec& spec);
FabricDraft generate_chebyshev(const Spec& spec);

}  // namespace weft::generators
