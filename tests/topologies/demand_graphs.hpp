#pragma once

#include <algorithm>

#include "topologies/fabric.hpp"
#include "topologies/graph/cuts.hpp"
#include "topologies/graph/distances.hpp"

namespace weft::test {

/// Of the largest part, where every route arrives.
inline graphs::DemandGraph demand_graph(const Fabric& fabric) {
  const SwitchGraph& graph = fabric.graph();
  IdVector<SwitchId, graphs::Demand> demand;
  for (const SwitchId id : graph.switches()) demand.push_back({graph.hosts_at(id), graph.hosts_at(id)});
  std::vector<SwitchId> part = graphs::connected_parts(graph).front();
  std::ranges::sort(part);
  return {graph, part, demand};
}

/// Counted edge by edge.
inline graphs::ForcedLoad recounted(const graphs::DemandGraph& graph,
                                    const IdVector<graphs::VertexId, bool>& inside) {
  std::uint64_t hosts = 0, cables = 0;
  for (const graphs::VertexId id : graph.vertices()) {
    if (!inside[id]) continue;
    hosts += graph.demand(id).hosts;
    for (const graphs::DemandGraph::Edge edge : graph.edges(id)) cables += inside[edge.to] ? 0 : edge.cables;
  }
  return {hosts * (graph.total().hosts - hosts), cables};
}

}  // namespace weft::test
