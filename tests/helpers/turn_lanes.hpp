// A routing whose lanes change from hop to hop, made by hand so that its safety is plain.
#pragma once

#include <algorithm>

#include "routing/engine.hpp"

namespace weft::test {

/// All of a ring's cables but one: the only kind of spanning tree that it has.
inline MulticastGroup ring_tree(const SwitchGraph& graph) {
  std::vector<ChannelId> tree;
  for (const ChannelId id : graph.channels().ids()) {
    if (id < graph.channels()[id].reverse) tree.push_back(id);
  }
  tree.erase(tree.begin());
  return broadcast_group(graph, tree);
}

/// For a torus with at most five switches a side. Routes go in dimension order, and so take at most two hops
/// in a dimension: the first on lane 0 and the second on lane 1, whatever their SL. A ring also gets a tree.
inline Routing route_with_turn_lanes(const Fabric& fabric, const EngineOptions& = {}) {
  const SwitchGraph& graph = fabric.graph();
  Routing routing{route(fabric, find_engine("dor")).tables};
  const auto dimension = [&](ChannelId id) {
    const std::vector<int>& from = fabric.node(graph.channels()[id].from).coordinates;
    return std::ranges::mismatch(from, fabric.node(graph.channels()[id].to).coordinates).in1 - from.begin();
  };
  LaneTable second;
  second.fill(VirtualLane{1});
  for (const SwitchId at : graph.switches()) {
    routing.lanes.set(graph.node_of(at), LaneTable{});
    for (const ChannelId in : graph.channels_from(at)) {
      for (const ChannelId out : graph.channels_from(at)) {
        if (dimension(in) != dimension(out)) continue;
        routing.lanes.set(fabric, graph.node_of(at), graph.channels()[in].port, graph.channels()[out].port,
                          second);
      }
    }
  }
  if (graph.channels().size() == 2 * graph.switch_count()) routing.multicast = {ring_tree(graph)};
  return routing;
}

inline constexpr Engine turn_lanes_engine{"turn-lanes", "", true, route_with_turn_lanes};

/// Shortest paths on a ring of five, with SL 1 from one switch to another in each sense of the ring, which
/// breaks both credit loops. If `symmetric`, the two are each other's reverse, as LASH would have it.
inline Routing route_ring_with_levels(const Fabric& ring, bool symmetric) {
  const SwitchGraph& graph = ring.graph();
  Routing routing{route(ring, find_engine("minhop")).tables};
  IdVector<EndpointId, std::uint32_t> groups;
  for (const Endpoint& endpoint : graph.endpoints()) groups.push_back(raw(endpoint.attached));
  routing.levels = PathLevels(ring, groups, graph.switch_count());
  const auto raise = [&](unsigned from, unsigned to) {
    for (const EndpointId id : graph.endpoints_at(SwitchId{to}))
      routing.levels.toward(graph.endpoints()[id].address.lid)[from] = ServiceLevel{1};
  };
  raise(4, 1);
  if (symmetric) raise(1, 4);
  if (!symmetric) raise(2, 0);
  return routing;
}

}  // namespace weft::test
