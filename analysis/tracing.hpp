#pragma once

#include "analysis/judging.hpp"

namespace weft::analysis {

/// The LID that a user means by a LID, a node or port GUID, a description, or a description's first word.
/// Throws InputError if nothing matches, or several ports do.
Lid find_lid(const Fabric& fabric, const std::string& name);

struct TraceRequest {
  std::string from;
  std::string to;
  TablesRequest tables;  // without a path, the engine routes
  std::string engine{default_engine};
  EngineRequest routing;
  SiteLanesRequest site;
};

struct TracedRoute {
  RouteTrace trace;
  bool assumes_one_lane = false;
};

TracedRoute trace(const Fabric& fabric, const TraceRequest& request);

}  // namespace weft::analysis
