// What `weft trace` does: one route between two ports that the user names.
#pragma once

#include "analysis/routing_source.hpp"

namespace weft::analysis {

struct TraceRequest {
  std::string from;
  std::string to;
  RoutingRequest source;
};

struct TracedRoute {
  RouteTrace trace;
  bool assumes_one_lane = false;
};

TracedRoute trace(const Fabric& fabric, const TraceRequest& request);

}  // namespace weft::analysis
