#include "analysis/cable_values.hpp"

#include <array>

#include "routing/paths/destination_tree.hpp"

namespace weft::analysis {
namespace {

ByDirection<std::uint32_t> count_destinations(const Fabric& fabric, const Routing& routing) {
  const SwitchGraph& graph = fabric.graph();
  IdVector<SwitchId, std::array<std::uint32_t, raw(no_route) + 1>> entries(graph.switch_count());
  for (const Endpoint& endpoint : graph.endpoints()) {
    for (const Lid lid : endpoint.lids()) {
      const paths::Entries toward(routing, lid);
      for (const SwitchId at : graph.switches()) ++entries[at][raw(toward.port_at(at))];
    }
  }
  ByDirection<std::uint32_t> counts;
  for (const DirectionId id : directions(fabric)) {
    const PortRef port = sender(fabric, id);
    const SwitchId at = graph.switch_of(port.node);
    counts.push_back(at == no_switch ? 0 : entries[at][raw(port.port)]);
  }
  return counts;
}

/// The verifier counts routes between switches only.
void count_on_host_cables(const Fabric& fabric, const Routing& routing, ByDirection<std::uint64_t>& routes) {
  const SwitchGraph& graph = fabric.graph();
  const paths::Forwarding forwarding(graph, routing);
  paths::DestinationTree tree(forwarding);
  IdVector<SwitchId, std::uint64_t> lids_reached(graph.switch_count());
  IdVector<EndpointId, unsigned> own_lids_reached(graph.endpoints().size());
  for (const EndpointId id : graph.endpoints().ids()) {
    const Endpoint& host = graph.endpoints()[id];
    if (!host.is_host()) continue;
    std::uint64_t& arriving = routes[opposite(direction_from(fabric, host.port).value())];
    if (host.attached == no_switch) {
      if (fabric.node(fabric.peer(host.port)->node).kind == NodeKind::Adapter) arriving = host.lids().size();
      continue;
    }
    for (const Lid lid : host.lids()) {
      tree.grow({routing, host, lid});
      if (!tree.delivers(host.attached)) continue;
      for (const SwitchId from : tree.order()) {
        ++lids_reached[from];
        arriving += graph.hosts_at(from);
      }
      --arriving;
      ++own_lids_reached[id];
    }
  }
  for (const EndpointId id : graph.endpoints().ids()) {
    const Endpoint& host = graph.endpoints()[id];
    if (host.is_host() && host.attached != no_switch)
      routes[direction_from(fabric, host.port).value()] = lids_reached[host.attached] - own_lids_reached[id];
  }
}

}  // namespace

PortRef sender(const Fabric& fabric, DirectionId id) {
  const Cable& cable = fabric.cables()[cable_of(id)];
  return raw(id) % 2 == 0 ? cable.a : cable.b;
}

std::optional<DirectionId> direction_from(const Fabric& fabric, PortRef port) {
  const auto cable = fabric.cable_at(port);
  if (!cable) return std::nullopt;
  return static_cast<DirectionId>(2 * raw(*cable) + (fabric.cables()[*cable].a == port ? 0 : 1));
}

DirectionId direction_of(const Fabric& fabric, ChannelId id) {
  const Channel& channel = fabric.graph().channels()[id];
  return direction_from(fabric, {fabric.graph().node_of(channel.from), channel.port}).value();
}

CableRoutes count_cable_routes(const Fabric& fabric, const Routing& routing, const Verdict& verdict) {
  ByDirection<std::uint64_t> routes(directions(fabric).size());
  for (const ChannelId id : fabric.graph().channels().ids())
    routes[direction_of(fabric, id)] = verdict.loads[id];
  count_on_host_cables(fabric, routing, routes);
  return {count_destinations(fabric, routing), std::move(routes)};
}

}  // namespace weft::analysis
