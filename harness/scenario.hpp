#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/stage.hpp"

namespace weft {

constexpr std::string_view scenario_format = "weft-scenario";
constexpr unsigned scenario_version = 1;
constexpr std::size_t max_stages = 1000;

struct ScenarioStep {
  Step step;  // with the scenario's expectations merged in
  /// Set when the step is meant to fail: words that its message must hold, or none.
  std::optional<std::string> expected_failure;
};

/// A stage's file of expected links, and how to find the links that it would hold now.
struct LinkRecorder {
  std::string path;
  std::function<std::string(const StepContext&)> links_csv;
};

struct UpdatedLinks {
  std::string path;
  bool changed = false;
};

struct Scenario {
  std::string name;
  std::string source;  // its file, or the fabric as the user gave it
  std::string description;
  std::uint64_t seed = 1;
  std::function<Fabric()> load;
  std::vector<ScenarioStep> steps;
  std::optional<std::string> skip_reason;
  bool for_page = false;   // keep fabrics and routings in the report
  bool has_fabric = true;  // if not, `load` gives an empty one
  std::vector<LinkRecorder> recorders;
};

/// Checks every setting and expectation. The fabric is loaded only when the scenario runs.
Scenario read_scenario(const JsonValue& file);

/// The default stages on a fabric file or spec.
Scenario default_scenario(const std::string& fabric);

}  // namespace weft
