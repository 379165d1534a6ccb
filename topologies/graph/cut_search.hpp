#pragma once

#include "topologies/graph/cuts.hpp"

namespace weft::graphs {

/// A cut of any balance that forces much on each channel, from a local search that also starts at each of
/// the `known` cuts. At least two vertices must have hosts.
Cut search_cut(const DemandGraph& graph, const std::vector<Cut>& known);

}  // namespace weft::graphs
