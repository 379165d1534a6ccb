#pragma once

#include "analysis/routing_view.hpp"

namespace weft::analysis {

struct ComparisonRequest {
  std::vector<std::string> engines;  // every engine if there are no tables either
  std::vector<std::string> tables;   // "NAME=PATH", or a path alone
  EngineRequest routing;
  JudgeRequest judging;
  SiteLanesRequest site;
  bool for_page = false;
};

struct Contender {
  std::string name;
  std::optional<CheckedRouting> checked;
  std::string failure;                      // why an engine could not route
  std::shared_ptr<const RoutingView> view;  // only `for_page`
};

/// Engines first, then tables, all judged on the same bisections. One routing is in memory at a time.
std::vector<Contender> compare(const Fabric& fabric, const ComparisonRequest& request);

}  // namespace weft::analysis
