#pragma once

#include "routing/engines/weave/lane_graph.hpp"
#include "routing/engines/weave/load_floor.hpp"

namespace weft::algorithms::weave {

/// Lowers the highest load toward `floor` by moving single entries of `hosts` off the hottest channels, for
/// as long as that costs little bisection bandwidth. It then does the same for the channels that a bottleneck
/// hides. The lanes must admit the present routes, and admit the new ones. The loads of turns are not kept
/// up.
void relieve_peak(const Targets& hosts, const LoadFloor& floor, LaneGraph& lanes, Loads& loads,
                  ForwardingTables& tables);

}  // namespace weft::algorithms::weave
