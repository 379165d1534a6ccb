#pragma once

#include "routing/engines/weave/lane_graph.hpp"
#include "routing/engines/weave/loads.hpp"

namespace weft::weave {

/// Lowers the highest load toward `floor` by moving single entries of `hosts` off the hottest channels, for
/// as long as that costs little bisection bandwidth. The lanes must admit the present routes, and admit the
/// new ones. The loads of turns are not kept up.
void relieve_peak(const Targets& hosts, float floor, LaneGraph& lanes, Loads& loads,
                  ForwardingTables& tables);

}  // namespace weft::weave
