// A fabric with all that a page or an export shows on it.
#pragma once

#include <memory>

#include "analysis/counters/counters.hpp"
#include "analysis/routing_view.hpp"

namespace weft::diagnosis {
struct Diagnosis;
}

namespace weft::report {

struct NamedRouting {
  std::string name;
  std::shared_ptr<const analysis::RoutingView> view;  // null if the engine failed
  std::string failure;
};

struct DiscoveryScore {
  std::string name;
  std::size_t missing = 0;
  std::size_t wrong = 0;
  std::size_t undecided = 0;
};

struct FabricView {
  Fabric fabric;
  std::optional<Fabric> expected;  // what `fabric` should be; nodes are matched by GUID
  std::vector<NamedRouting> routings;
  std::vector<DiscoveryScore> discoveries;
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
