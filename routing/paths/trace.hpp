// One route, hop by hop, as the switches would forward it.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "routing/routing.hpp"

namespace weft {

struct Route {
  EndpointId source{};
  Lid destination{};
  bool operator==(const Route&) const = default;
};

struct RouteCount {
  std::uint64_t all = 0;
  std::uint64_t between_hosts = 0;
};

enum class RouteEnd : std::uint8_t {
  Delivered,
  MissingEntry,    // the switch has no port for the LID
  DeadPort,        // the port has no cable, or does not exist
  WrongEndpoint,   // the port leads to an adapter, or the switch itself, that does not own the LID
  ForwardingLoop,  // the packet comes back to a switch that it has left
  Dropped,         // its level maps to lane 15
};

/// "missing_entry" and so on.
std::string_view to_string(RouteEnd end);

struct Hop {
  NodeId node{};
  PortNumber in{};                  // port 0 at the source
  PortNumber out{};                 // `no_route` for a missing entry
  std::optional<VirtualLane> lane;  // nothing if no cable leaves `out`
};

struct RouteTrace {
  Route route;
  ServiceLevel level{};
  std::vector<Hop> hops;  // the source, then each switch once
  RouteEnd end = RouteEnd::Delivered;
};

/// The packet takes the route's own level, unless another is given, and the static ports, but for those in
/// `choices`.
RouteTrace trace_route(const Fabric& fabric, const Routing& routing, Route route,
                       std::optional<ServiceLevel> level = {}, std::span<const SwitchPort> choices = {});

/// Whether the route to the base LID of `to` arrives by the static ports, on its own SL.
bool delivers(const Fabric& fabric, const Routing& routing, EndpointId from, EndpointId to);

/// What becomes of a packet that `at` sends out of `port`, which leads neither to a switch nor to its owner.
RouteEnd dead_end(const Fabric& fabric, NodeId at, PortNumber port);

}  // namespace weft
