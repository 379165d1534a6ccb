// The pieces into which a graph falls without one of its vertices.
#pragma once

#include "topologies/graph/cuts.hpp"

namespace weft::graphs {

/// A connected piece of the graph without `gate`. Every route into it comes from the gate.
struct Branch {
  VertexId gate{};
  VertexId member{};
  Demand demand;
  std::uint64_t cables = 0;  // to the gate
};

/// For every gate. One whose loss splits nothing has the rest of the graph as its one branch.
std::vector<Branch> branches_of(const DemandGraph& graph);

/// The branch is inside.
Cut cut_around(const DemandGraph& graph, const Branch& branch);

}  // namespace weft::graphs
