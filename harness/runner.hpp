#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/scenario.hpp"

namespace weft {

/// From best to worst. An error is bad input that showed only while running, such as an unreadable fabric.
enum class Outcome : std::uint8_t { Skipped, Passed, Failed, Error };

std::string to_string(Outcome outcome);

struct StepReport {
  std::string name;
  Outcome outcome = Outcome::Passed;
  double seconds = 0;
  StepResult result;
  std::vector<Check> checks;
  std::vector<std::string> problems;  // why it did not pass
  std::optional<Fabric> fabric;       // only `for_page`: the discovered one after the step, else the true one
};

struct ScenarioReport {
  std::string name;
  std::string source;
  std::string description;
  std::uint64_t seed = 1;
  Outcome outcome = Outcome::Passed;  // the worst of its steps
  double seconds = 0;
  std::vector<StepReport> steps;  // the first is "load"
};

struct RunReport {
  std::vector<ScenarioReport> scenarios;

  std::size_t count(Outcome outcome) const;
  double seconds() const;
};

/// Runs the steps in order, going on after a failure and stopping at an error. Long steps report progress.
ScenarioReport run_scenario(const Scenario& scenario);
RunReport run_scenarios(const std::vector<Scenario>& scenarios);

}  // namespace weft
