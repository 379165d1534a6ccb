#pragma once

#include "routing/engines/common/balancer.hpp"
#include "routing/engines/weave/lane_masks.hpp"
#include "routing/engines/weave/problem.hpp"

namespace weft::weave {

/// Adds the host routes that `tables` hold for `groups` to `loads`.
void add_loads(const Problem& problem, const DestinationGroups& groups, const ForwardingTables& tables,
               ChannelLoads& loads);

/// Routes each destination again, keeping every path within a lane of `masks`, as it must be already.
/// A new tree replaces the old one unless its host routes are longer, or as long and dearer.
void reroute_within_lanes(const Problem& problem, const DestinationGroups& groups, const LaneMasks& masks,
                          std::size_t batch_size, LoadCost cost, ChannelLoads& loads,
                          ForwardingTables& tables);

/// Grows the tree toward each root's own LID again, for length alone.
void shorten_within_lanes(const Problem& problem, std::span<const SwitchId> roots, const LaneMasks& masks,
                          ForwardingTables& tables);

/// Gives each switch its path in `wanted` if a lane allows that, and else the one that strays from it least.
void follow_within_lanes(const Problem& problem, const DestinationGroups& groups, const LaneMasks& masks,
                         const ForwardingTables& wanted, ForwardingTables& tables);

}  // namespace weft::weave
