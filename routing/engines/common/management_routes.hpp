#pragma once

#include "routing/engines/common/adjacency.hpp"
#include "routing/engines/common/destinations.hpp"

namespace weft::algorithms {

/// Gives all destinations of a group the paths of `model`, a LID on the same switch.
void copy_paths(Lid model, const DestinationGroup& group, ForwardingTables& tables);

/// For a group at one LID offset above 0: gives each destination the paths that the next one has a LID lower.
void copy_from_lower_lids(const DestinationGroup& group, ForwardingTables& tables);

/// The LID of a switch's first host, or `no_lid`.
Lid first_host_lid(const SwitchGraph& graph, SwitchId at);

/// Routes destinations that carry no load, once the hosts have their routes. They share the paths of a host
/// on their switch if there is one, and take the first shortest path found otherwise. Both add few turns, and
/// so few lanes.
void route_management(const Adjacency& adjacency, const DestinationGroups& groups, ForwardingTables& tables);

}  // namespace weft::algorithms
