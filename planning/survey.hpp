// The structure of a fabric that is to be expanded, as far as its cabling shows it.
#pragma once

#include "planning/blueprint.hpp"

namespace weft::plan {

/// Adapter `number` of the hosts that have `of` adapters.
struct Rail {
  unsigned number = 0;
  unsigned of = 0;

  auto operator<=>(const Rail&) const = default;  // NOLINT(*-nullptr)
};

/// A separate network, of which a rail-only or multi-plane fabric has several.
struct Plane {
  std::vector<std::vector<NodeId>> levels;
  bool is_tree = false;  // every two leaves have a switch above them in common
};

struct Survey {
  std::vector<Plane> planes;
  std::vector<std::size_t> plane_of_rail;
  /// Of the leaves that serve one rail. Empty unless most leaves of hosts with several adapters do.
  std::map<NodeId, Rail> rail_of_leaf;
};

/// Throws InputError if no switch has a host.
Survey survey(const Blueprint& site, const std::string& name);

/// Whether every two of the leaves have a switch above them in common.
bool leaves_meet(const Blueprint& blueprint, const Links& links, const std::vector<NodeId>& leaves);

/// The switches of these levels, in the sets that the links among them join.
std::vector<std::vector<NodeId>> joined_sets(const Blueprint& blueprint, const Links& links,
                                             const std::vector<NodeId>& switches);

}  // namespace weft::plan
