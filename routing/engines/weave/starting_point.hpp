#pragma once

#include <optional>

#include "routing/engines/common/channel_loads.hpp"
#include "routing/engines/common/lane_assignment.hpp"
#include "routing/engines/weave/problem.hpp"

namespace weft::weave {

/// Complete tables in which every route leads upward in the ranks of some lane.
struct Woven {
  ForwardingTables tables;
  Lanes lanes;
};

// Starts are within the lane budget, but not balanced.

/// Up*/down* in the first lane, with detours where it must. It always exists.
Woven escape_start(const Problem& problem, const ForwardingTables& wanted);

/// Shortest paths fitted into all lanes, if a greedy search finds them.
std::optional<Woven> shortest_start(const Problem& problem);

/// Shapes the lanes that an escape start leaves empty by as many shortest paths as they take.
void shape_spare_lanes(const Problem& problem, Woven& escape);

/// The host-to-host routes on each channel.
ChannelLoads::Counts host_loads(const Problem& problem, const ForwardingTables& tables);

}  // namespace weft::weave
