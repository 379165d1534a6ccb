// The load that routes force on the cables around sets of switches, whatever paths they take.
#pragma once

#include "topologies/graph/demand_graph.hpp"

namespace weft::graphs {

struct Cut {
  IdVector<VertexId, bool> inside;
  ForcedLoad forced;  // on its channels of one direction; nothing if there was no cut to choose from
};

/// Replaces `best` if `other` forces more on each channel.
inline void keep_tighter(Cut& best, Cut other) {
  if (other.forced.mean() > best.forced.mean()) best = std::move(other);
}

// Each of the next three returns the cut of its kind that forces the most on each channel.

/// Around one vertex.
Cut tightest_vertex(const DemandGraph& graph);
/// Around one of the sets.
Cut tightest_set(const DemandGraph& graph, const Partition& sets);
/// Around a run of consecutive sets, such as the layers of a grid.
Cut tightest_run(const DemandGraph& graph, const Partition& sets);

/// On all channels between different sets: each route takes at least as many as its shortest way over them.
ForcedLoad forced_between(const DemandGraph& graph, const Partition& sets);

}  // namespace weft::graphs
