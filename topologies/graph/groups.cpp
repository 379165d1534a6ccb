// Single-linkage clustering: edges join their ends, those in the most triangles first.
#include "topologies/graph/groups.hpp"

#include <map>

namespace weft::graphs {
namespace {

using Edge = DemandGraph::Edge;
using EdgesByTriangles = std::map<std::size_t, std::vector<std::pair<VertexId, VertexId>>, std::greater<>>;

/// The edges that lie in any triangle.
EdgesByTriangles edges_by_triangles(const DemandGraph& graph) {
  EdgesByTriangles edges;
  IdVector<VertexId, std::uint8_t> is_neighbour(graph.size());
  for (const VertexId id : graph.vertices()) {
    for (const Edge edge : graph.edges(id)) is_neighbour[edge.to] = 1;
    for (const Edge edge : graph.edges(id)) {
      if (edge.to < id) continue;
      std::size_t triangles = 0;
      for (const Edge onward : graph.edges(edge.to)) triangles += is_neighbour[onward.to];
      if (triangles > 0) edges[triangles].emplace_back(id, edge.to);
    }
    for (const Edge edge : graph.edges(id)) is_neighbour[edge.to] = 0;
  }
  return edges;
}

}  // namespace

std::vector<Partition> triangle_groups(const DemandGraph& graph) {
  std::vector<Partition> partitions;
  DisjointSets groups(graph.size());
  for (const auto& [triangles, edges] : edges_by_triangles(graph)) {
    bool grown = false;
    for (const auto& [a, b] : edges) grown = groups.join(raw(a), raw(b)) || grown;
    if (grown) partitions.push_back(partition_of(groups, graph.size()));
  }
  return partitions;
}

}  // namespace weft::graphs
