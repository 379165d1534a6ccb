#include "routing/paths/trace.hpp"

#include <algorithm>
#include <array>

#include "routing/paths/forwarding.hpp"

namespace weft {

std::string_view to_string(RouteEnd end) {
  constexpr std::array names{"delivered",      "missing_entry",   "dead_port",
                             "wrong_endpoint", "forwarding_loop", "dropped"};
  return names[raw(end)];
}

RouteEnd dead_end(const Fabric& fabric, NodeId at, PortNumber port) {
  if (port == no_route) return RouteEnd::MissingEntry;
  return port == management_port || fabric.cable_at({at, port}) ? RouteEnd::WrongEndpoint
                                                                : RouteEnd::DeadPort;
}

RouteTrace trace_route(const Fabric& fabric, const Routing& routing, Route route,
                       std::optional<ServiceLevel> level, std::span<const SwitchPort> choices) {
  const SwitchGraph& graph = fabric.graph();
  const PortRef source = graph.endpoints()[route.source].port;
  const auto owner = fabric.find_endpoint(route.destination);
  const auto is_owner = [&](PortRef port) { return owner && graph.endpoints()[*owner].port == port; };

  RouteTrace trace{route, level.value_or(routing.levels.level(route.source, route.destination))};
  const auto ended = [&](RouteEnd end) {
    trace.end = end;
    return std::move(trace);
  };
  const auto port_at = [&](SwitchId at) {
    const auto chosen = std::ranges::find(choices, at, &SwitchPort::at);
    return chosen != choices.end() ? chosen->port : paths::Entries(routing, route.destination).port_at(at);
  };
  for (PortRef arrival{source.node, management_port};;) {
    const SwitchId at = graph.switch_of(arrival.node);
    const PortRef exit{arrival.node, at == no_switch ? source.port : port_at(at)};
    Hop& hop = trace.hops.emplace_back(Hop{arrival.node, arrival.port, exit.port});
    if (is_owner(exit)) return ended(RouteEnd::Delivered);
    const auto next = fabric.peer(exit);
    if (!next) return ended(dead_end(fabric, exit.node, exit.port));
    hop.lane = routing.lanes.lane(hop.node, hop.in, hop.out, trace.level);
    if (hop.lane == drop_lane) return ended(RouteEnd::Dropped);
    if (!fabric.node(next->node).is_switch())
      return ended(is_owner(*next) ? RouteEnd::Delivered : RouteEnd::WrongEndpoint);
    if (std::ranges::count(trace.hops, next->node, &Hop::node) > 0) return ended(RouteEnd::ForwardingLoop);
    arrival = *next;
  }
}

bool delivers(const Fabric& fabric, const Routing& routing, EndpointId from, EndpointId to) {
  return trace_route(fabric, routing, {from, fabric.graph().endpoints()[to].address.lid}).end ==
         RouteEnd::Delivered;
}

}  // namespace weft
