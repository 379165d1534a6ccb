#include "routing/verify/sources.hpp"

#include <algorithm>
#include <climits>

namespace weft::verifier {
namespace {

constexpr PartId no_part{UINT32_MAX};

IdVector<EndpointId, PartId> find_parts(const Fabric& fabric) {
  const SwitchGraph& graph = fabric.graph();
  IdVector<EndpointId, PartId> part_of(graph.endpoints().size(), no_part);
  Distances distances(graph);
  for (const EndpointId id : graph.endpoints().ids()) {
    if (part_of[id] != no_part) continue;
    const Endpoint& endpoint = graph.endpoints()[id];
    const PartId part{raw(id)};
    part_of[id] = part;
    if (endpoint.attached == no_switch) {
      const PortRef peer = fabric.peer(endpoint.port).value();
      part_of[fabric.find_endpoint(fabric.node(peer.node).address(peer.port).lid).value()] = part;
      continue;
    }
    distances.measure_from(endpoint.attached);
    for (const SwitchId member : std::span(distances.nearest_first()).first(distances.reached())) {
      for (const EndpointId other : graph.endpoints_at(member)) part_of[other] = part;
    }
  }
  return part_of;
}

/// For two endpoints of one switch.
bool map_alike(const Fabric& fabric, const LaneMap& lanes, const Endpoint& a, const Endpoint& b) {
  if (lanes.is_default()) return true;
  if (a.kind == NodeKind::Switch || lanes.table(a.port.node, management_port, a.port.port) !=
                                        lanes.table(b.port.node, management_port, b.port.port)) {
    return false;
  }
  const NodeId node = fabric.graph().node_of(a.attached);
  bool alike = true;
  for (const PortNumber out : fabric.node(node).external_ports())
    alike = alike && lanes.table(node, a.switch_port, out) == lanes.table(node, b.switch_port, out);
  return alike;
}

}  // namespace

Sources::Sources(const Fabric& fabric, const PathLevels& levels, const LaneMap& lanes)
    : part_of(find_parts(fabric)) {
  const auto& endpoints = fabric.graph().endpoints();
  for (const EndpointId id : endpoints.ids()) {
    const Endpoint& endpoint = endpoints[id];
    const std::uint32_t group = levels.assigned() ? levels.group_of(id) : 0;
    const bool joins_last = endpoint.attached != no_switch && !list.empty() &&
                            list.back().at == endpoint.attached && list.back().group == group &&
                            map_alike(fabric, lanes, endpoints[list.back().first], endpoint);
    if (!joins_last) list.push_back({.at = endpoint.attached, .group = group, .first = id});
    ++(endpoint.is_host() ? list.back().hosts : list.back().others);
    source_of.push_back(static_cast<SourceId>(list.size() - 1));
  }
}

Distances::Distances(const SwitchGraph& graph) : graph_(&graph), hops_(graph.switch_count()) {
  for (const SwitchId id : graph.switches()) order_.push_back(id);
}

void Distances::measure_from(SwitchId root) {
  std::ranges::fill(hops_, UINT_MAX);
  hops_[root] = 0;
  order_.assign(1, root);
  for (std::size_t i = 0; i < order_.size() && order_.size() < hops_.size(); ++i) {
    const SwitchId from = order_[i];
    for (const ChannelId channel : graph_->channels_from(from)) {
      const SwitchId to = graph_->channels()[channel].to;
      if (hops_[to] != UINT_MAX) continue;
      hops_[to] = hops_[from] + 1;
      order_.push_back(to);
    }
  }
  reached_ = order_.size();
  for (const SwitchId id : graph_->switches()) {
    if (hops_[id] == UINT_MAX) order_.push_back(id);
  }
}

}  // namespace weft::verifier
