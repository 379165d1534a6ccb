// A depth-first search gives the branches (Hopcroft and Tarjan 1973): a child's subtree is one if no edge
// leads from it to above the parent. What is left beside those subtrees is the branch that holds the root.
#include "topologies/graph/branches.hpp"

namespace weft::graphs {
namespace {

using Edge = DemandGraph::Edge;

struct Subtree {
  VertexId parent{};
  // Its vertices are those numbered from `first` to below `end`. Numbers start at 1.
  std::uint32_t first = 0;
  std::uint32_t end = 0;
  std::uint32_t lowest = 0;  // the least number that it has an edge to
  Demand demand;
};

/// Rooted at vertex 0, and with a stack of its own because a long chain would overflow the call stack.
IdVector<VertexId, Subtree> search_depth_first(const DemandGraph& graph) {
  IdVector<VertexId, Subtree> trees(graph.size());
  std::vector<std::pair<VertexId, std::size_t>> stack;  // a vertex and its next edge
  std::uint32_t number = 1;
  const auto enter = [&](VertexId id, VertexId parent) {
    trees[id] = {.parent = parent, .first = number, .lowest = number, .demand = graph.demand(id)};
    ++number;
    stack.emplace_back(id, 0);
  };
  enter(VertexId{0}, VertexId{0});
  while (!stack.empty()) {
    const auto [at, next] = stack.back();
    Subtree& tree = trees[at];
    if (next < graph.edges(at).size()) {
      ++stack.back().second;
      const VertexId to = graph.edges(at)[next].to;
      if (trees[to].first == 0) enter(to, at);
      tree.lowest = std::min(tree.lowest, trees[to].first);
      continue;
    }
    tree.end = number;
    stack.pop_back();
    if (stack.empty()) break;
    Subtree& parent = trees[tree.parent];
    parent.lowest = std::min(parent.lowest, tree.lowest);
    parent.demand = parent.demand + tree.demand;
  }
  return trees;
}

}  // namespace

std::vector<Branch> branches_of(const DemandGraph& graph) {
  const IdVector<VertexId, Subtree> trees = search_depth_first(graph);
  std::vector<Branch> branches;
  for (const VertexId gate : graph.vertices()) {
    Branch rest{gate, trees[gate].parent, graph.total() - graph.demand(gate), graph.cables(gate)};
    for (const Edge down : graph.edges(gate)) {
      const Subtree& tree = trees[down.to];
      if (tree.parent != gate || tree.first < trees[gate].first || tree.lowest < trees[gate].first) continue;
      Branch& branch = branches.emplace_back(Branch{gate, down.to, tree.demand});
      for (const Edge edge : graph.edges(gate)) {
        if (trees[edge.to].first >= tree.first && trees[edge.to].first < tree.end)
          branch.cables += edge.cables;
      }
      rest.demand = rest.demand - branch.demand;
      rest.cables -= branch.cables;
    }
    if (rest.cables > 0) branches.push_back(rest);
  }
  return branches;
}

Cut cut_around(const DemandGraph& graph, const Branch& branch) {
  const Partition pieces =
      graph.joined_by([&](VertexId a, VertexId b) { return a != branch.gate && b != branch.gate; });
  Cut cut{.forced = graph.across(branch.demand, branch.cables)};
  for (const VertexId piece : pieces) cut.inside.push_back(piece == pieces[branch.member]);
  return cut;
}

}  // namespace weft::graphs
