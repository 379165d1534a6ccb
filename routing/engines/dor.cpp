// Dimension-order routing: shortest paths that finish one dimension before they start the next.
//
// A cable's dimension is the first coordinate in which its switches differ. A capture has no coordinates, so
// there the lowest port comes first. Parallel cables, and the two ways round a ring, share the destinations.
// It runs on one thread. A mesh, hypercube or HyperX gets no credit loop; a torus does.
//
// Dally and Seitz, "Deadlock-free message routing in multiprocessor interconnection networks", 1987.

#include <algorithm>
#include <utility>

#include "routing/engines/common/shortest_path_dag.hpp"
#include "routing/engines/engines.hpp"

namespace weft {
namespace {

std::size_t dimension_of(const Fabric& fabric, const Channel& channel) {
  const std::vector<int>& here = fabric.node(channel.from).coordinates;
  const std::vector<int>& there = fabric.node(channel.to).coordinates;
  if (!here.empty()) return std::ranges::mismatch(here, there).in1 - here.begin();
  const SwitchGraph& graph = fabric.graph();
  ChannelId first = graph.channels_from(channel.from)[0];
  while (graph.channels()[first].to != channel.to) first = ChannelId{raw(first) + 1};
  return raw(graph.channels()[first].port);
}

}  // namespace

Routing route_dor(const Fabric& fabric, const EngineOptions& /*options*/) {
  const SwitchGraph& graph = fabric.graph();
  const Adjacency adjacency(graph);
  IdVector<ChannelId, std::pair<std::size_t, unsigned>> cost;  // the dimension, then the hosts sent this way
  for (const Channel& channel : graph.channels()) cost.emplace_back(dimension_of(fabric, channel), 0);
  ForwardingTables tables(fabric);
  for (const SwitchId root : graph.switches()) {
    const ShortestPathDag dag(adjacency, root);
    for (const EndpointId id : graph.endpoints_at(root)) {
      const Endpoint& endpoint = graph.endpoints()[id];
      for (const Lid lid : endpoint.lids()) {
        tables.set_port(root, lid, endpoint.switch_port);
        for (std::size_t at = 1; at < dag.order().size(); ++at) {
          const ChannelId best =
              std::ranges::min(dag.channels_from(at), {}, [&](ChannelId c) { return cost[c]; });
          cost[best].second += endpoint.is_host() ? 1 : 0;
          tables.set_port(dag.order()[at], lid, graph.channels()[best].port);
        }
      }
    }
  }
  return {std::move(tables), {}};
}

}  // namespace weft
