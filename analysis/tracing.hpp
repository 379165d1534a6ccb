#pragma once

#include "analysis/routing_source.hpp"

namespace weft::analysis {

/// The LID that a user means by a LID, a node or port GUID, a description, or a description's first word.
/// Throws InputError if nothing matches, or several ports do.
Lid find_lid(const Fabric& fabric, const std::string& name);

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
