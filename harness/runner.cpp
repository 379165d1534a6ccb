#include "harness/runner.hpp"

#include <algorithm>
#include <array>
#include <condition_variable>
#include <thread>

#include "support/error.hpp"
#include "support/log.hpp"
#include "support/stopwatch.hpp"

namespace weft {
namespace {

/// Says what is running, after two seconds and then every ten, until destroyed.
std::jthread start_heartbeat(std::string activity) {
  return std::jthread([activity = std::move(activity)](const std::stop_token& stop) {
    const Stopwatch watch;
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any wake;
    std::chrono::seconds pause(2);
    while (!wake.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); })) {
      progress(fmt::format("{}: running for {:.0f} s", activity, watch.seconds()));
      pause = std::chrono::seconds(10);
    }
  });
}

void judge_failure(const std::string& message, const std::optional<std::string>& expected,
                   StepReport& report) {
  if (expected && message.find(*expected) != std::string::npos) {
    report.result.summary = "failed as expected: " + message;
    return;
  }
  report.problems.push_back(message);
  if (expected) report.problems.push_back(fmt::format("expected a failure that says '{}'", *expected));
}

void judge_figures(const ScenarioStep& planned, StepReport& report) {
  if (planned.expected_failure) {
    report.problems.emplace_back("it succeeded, but was expected to fail");
    return;
  }
  for (const Expectation& expectation : planned.step.expectations) {
    report.checks.push_back(check(expectation, report.result.figures));
    if (!report.checks.back().passed) report.problems.push_back(to_string(report.checks.back()));
  }
}

/// `work` stands in for the step's own `run`.
StepReport run_step(const Scenario& scenario, const ScenarioStep& planned,
                    const std::function<StepResult()>& work) {
  StepReport report{planned.step.name};
  const std::jthread heartbeat = start_heartbeat(fmt::format("{}: {}", scenario.name, report.name));
  const Stopwatch watch;
  try {
    report.result = work();
    std::vector<Figure>& figures = report.result.figures;
    if (std::ranges::count(figures, "seconds", &Figure::name) == 0)
      figures.emplace_back("seconds", watch.seconds());
    judge_figures(planned, report);
  } catch (const StepSkipped& skipped) {
    report.result.summary = skipped.what();
    report.outcome = Outcome::Skipped;
  } catch (const JobFailure& failure) {
    judge_failure(failure.what(), planned.expected_failure, report);
  } catch (const std::exception& error) {
    report.problems.emplace_back(error.what());
    report.outcome = Outcome::Error;
  }
  if (!report.problems.empty()) report.outcome = std::max(report.outcome, Outcome::Failed);
  report.seconds = watch.seconds();
  return report;
}

std::vector<StepReport> run_steps(const Scenario& scenario) {
  if (scenario.skip_reason) return {{"load", Outcome::Skipped, 0, {{}, *scenario.skip_reason}}};
  std::optional<StepContext> context;
  std::vector<StepReport> reports{run_step(scenario, {{"load"}}, [&] {
    context = {scenario.load(), scenario.seed, {}, scenario.for_page};
    return StepResult{{}, context->truth.name()};
  })};
  const auto keep_fabric = [&] {
    if (context && scenario.for_page) reports.back().fabric = context->discovered.value_or(context->truth);
  };
  keep_fabric();
  for (const ScenarioStep& planned : scenario.steps) {
    if (!context || reports.back().outcome == Outcome::Error) break;
    reports.push_back(run_step(scenario, planned, [&] { return planned.step.run(*context); }));
    keep_fabric();
  }
  const auto has_map = [](const StepReport& step) { return step.result.ethernet_score != nullptr; };
  if (!scenario.has_fabric && std::ranges::none_of(reports, has_map)) {
    for (StepReport& report : reports) report.fabric.reset();  // there is nothing to draw
  }
  return reports;
}

}  // namespace

std::string to_string(Outcome outcome) {
  return std::array{"skipped", "passed", "failed", "error"}.at(static_cast<std::size_t>(outcome));
}

std::size_t RunReport::count(Outcome outcome) const {
  return std::ranges::count(scenarios, outcome, &ScenarioReport::outcome);
}

double RunReport::seconds() const {
  double total = 0;
  for (const ScenarioReport& scenario : scenarios) total += scenario.seconds;
  return total;
}

ScenarioReport run_scenario(const Scenario& scenario) {
  const Stopwatch watch;
  ScenarioReport report{scenario.name, scenario.source, scenario.description, scenario.seed};
  report.steps = run_steps(scenario);
  report.outcome = std::ranges::max_element(report.steps, {}, &StepReport::outcome)->outcome;
  report.seconds = watch.seconds();
  return report;
}

RunReport run_scenarios(const std::vector<Scenario>& scenarios) {
  RunReport report;
  for (const Scenario& scenario : scenarios) {
    if (scenarios.size() > 1) {
      progress(fmt::format("[{}/{}] {}", report.scenarios.size() + 1, scenarios.size(), scenario.name));
    }
    report.scenarios.push_back(run_scenario(scenario));
  }
  return report;
}

}  // namespace weft
