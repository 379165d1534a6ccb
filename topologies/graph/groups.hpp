#pragma once

#include "topologies/graph/demand_graph.hpp"

namespace weft::graphs {

/// Ways to divide the graph into groups whose cables lie in more triangles than those between them, as in a
/// dragonfly or a Slim Fly. The finest comes first. A graph without triangles has none.
std::vector<Partition> triangle_groups(const DemandGraph& graph);

}  // namespace weft::graphs
