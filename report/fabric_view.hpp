// A fabric with all that a page or an export shows on it.
#pragma once

#include <memory>

#include "analysis/counters/counters.hpp"
#include "analysis/routing_view.hpp"
#include "topologies/compare/diff.hpp"

namespace weft::diagnosis {
struct Diagnosis;
}
namespace weft::ib {
struct DiscoveryRun;
}

namespace weft::report {

struct NamedRouting {
  std::string name;
  std::shared_ptr<const analysis::RoutingView> view;  // null if the engine failed
  std::string failure;
};

/// What a fabric should be, and how it differs from that.
struct ExpectedFabric {
  ExpectedFabric(Fabric expected, const Fabric& actual, compare::MatchBy match)
      : fabric(std::move(expected)), difference(compare::diff(fabric, actual, {match})) {}

  Fabric fabric;
  compare::FabricDiff difference;
};

struct FabricView {
  Fabric fabric;
  std::optional<ExpectedFabric> expected;
  std::vector<NamedRouting> routings;
  std::shared_ptr<const ib::DiscoveryRun> discovery;  // that found `fabric`
  std::optional<analysis::Counters> counters;
  std::shared_ptr<const diagnosis::Diagnosis> diagnosis;
};

/// An empty path means that there is no such file.
struct ViewRequest {
  analysis::TablesRequest tables;
  std::vector<std::string> engines;
  analysis::EngineRequest routing;
  analysis::JudgeRequest judging;
  analysis::SiteLanesRequest site;
  analysis::CounterRequest counters;
  std::string expected;             // a fabric file or spec
  bool discover = false;            // emulate the fabric, and view what discovery finds
  std::vector<std::string> faults;  // for the emulator
  bool diagnose = false;
};

/// The tables come before the engines in `routings`.
FabricView view_fabric(const Fabric& fabric, const ViewRequest& request);

}  // namespace weft::report
