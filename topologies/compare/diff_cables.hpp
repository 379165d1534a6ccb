#pragma once

#include "topologies/compare/diff.hpp"
#include "topologies/compare/matching.hpp"

namespace weft::compare {

inline NodeLabel label(const Node& node) { return {node.kind, node.guid, node.description}; }

/// Fills in the cable lists of `result`.
void compare_cables(const Fabric& expected, const Fabric& actual, const Matching& matching, bool ignore_ports,
                    FabricDiff& result);

}  // namespace weft::compare
