// What `weft trace` does: one route between two ports that the user names.
#pragma once

#include "analysis/routing_source.hpp"

namespace weft::analysis {

struct TraceRequest {
  std::string from;
  std::string to;
  RoutingRequest source;
  std::uint64_t seed = 1;  // of the hash
};

struct TracedRoute {
  RouteTrace trace;  // by the ports that the hash picks, or else by the static ports
  bool assumes_one_lane = false;
  ForwardingMode forwarding = ForwardingMode::Static;
  std::vector<std::vector<PortNumber>> choices;  // of each hop, in ascending order
  bool may_be_lost = false;                      // by other choices, which its packets do take

  bool arrives() const { return trace.end == RouteEnd::Delivered && !may_be_lost; }
};

TracedRoute trace(const Fabric& fabric, const TraceRequest& request);

}  // namespace weft::analysis
