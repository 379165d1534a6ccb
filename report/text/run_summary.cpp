#include "report/text/run_summary.hpp"

#include <array>
#include <cmath>
#include <sstream>

#include <nlohmann/json.hpp>

#include "report/text/text_table.hpp"
#include "support/json.hpp"

namespace weft {
namespace {

constexpr unsigned run_report_version = 1;
constexpr std::size_t detail_lines_shown = 100;

std::string mark(Outcome outcome) {
  return std::array{"skip", "ok", "FAIL", "ERROR"}.at(static_cast<std::size_t>(outcome));
}

std::string explanation(const StepReport& step) {
  std::string text;
  if (step.problems.empty()) return text;
  for (const std::string& problem : step.problems) text += fmt::format("  {}: {}\n", step.name, problem);
  std::istringstream details(step.result.details);
  std::size_t count = 0;
  for (std::string line; std::getline(details, line);) {
    if (++count <= detail_lines_shown) text += line.empty() ? "\n" : "    " + line + '\n';
  }
  if (count > detail_lines_shown)
    text += fmt::format("    and {} more lines; --json and --junit have them\n", count - detail_lines_shown);
  return text;
}

std::string text_of(const ScenarioReport& scenario) {
  std::vector<TextRow> rows;
  std::string explanations;
  for (const StepReport& step : scenario.steps) {
    rows.push_back(
        {mark(step.outcome), step.name, fmt::format("{:6.2f} s", step.seconds), step.result.summary});
    explanations += explanation(step);
  }
  return fmt::format("{}{}{}\n{}{}{}\n", scenario.name, scenario.description.empty() ? "" : ": ",
                     scenario.description, text_table(rows, "  "), explanations.empty() ? "" : "\n",
                     explanations);
}

std::size_t not_passed(const RunReport& run) {
  return run.count(Outcome::Failed) + run.count(Outcome::Error);
}

std::string text_of(const RunReport& run) {
  std::string text;
  std::string failures;
  for (const ScenarioReport& scenario : run.scenarios) {
    text += text_of(scenario);
    if (scenario.outcome >= Outcome::Failed)
      failures += fmt::format("{} {}\n", mark(scenario.outcome), scenario.source);
  }
  return fmt::format("{}{}{} passed, {} failed, {} skipped in {:.1f} s\n", text,
                     run.scenarios.size() > 1 ? failures : "", run.count(Outcome::Passed), not_passed(run),
                     run.count(Outcome::Skipped), run.seconds());
}

Json json_of(const FigureValue& value) {
  if (const bool* truth = std::get_if<bool>(&value)) return *truth;
  const double number = std::get<double>(value);
  if (number == std::trunc(number) && std::abs(number) < 0x1p53) return static_cast<std::int64_t>(number);
  return number;
}

Json step_json(const StepReport& step) {
  Json figures = Json::object();
  for (const Figure& figure : step.result.figures) figures[figure.name] = json_of(figure.value);
  Json checks = Json::array();
  for (const Check& check : step.checks) {
    checks.push_back({{"figure", check.expectation.figure},
                      {to_string(check.expectation.comparison), json_of(check.expectation.value)},
                      {"found", check.found ? json_of(*check.found) : Json()},
                      {"passed", check.passed}});
  }
  return {{"name", step.name},         {"outcome", to_string(step.outcome)},
          {"seconds", step.seconds},   {"summary", step.result.summary},
          {"figures", figures},        {"checks", checks},
          {"problems", step.problems}, {"details", step.result.details}};
}

Json scenario_json(const ScenarioReport& scenario) {
  return {{"name", scenario.name},
          {"source", scenario.source},
          {"description", scenario.description},
          {"seed", scenario.seed},
          {"outcome", to_string(scenario.outcome)},
          {"seconds", scenario.seconds},
          {"steps", transformed(scenario.steps, step_json)}};
}

Json json_of(const RunReport& run) {
  return {{"format", "weft-run"},
          {"version", run_report_version},
          {"passed", run.count(Outcome::Passed)},
          {"failed", not_passed(run)},
          {"skipped", run.count(Outcome::Skipped)},
          {"seconds", run.seconds()},
          {"scenarios", transformed(run.scenarios, scenario_json)}};
}

}  // namespace

Rendered render(const RunReport& run, const std::vector<UpdatedLinks>& updated) {
  std::string text;
  Json json = json_of(run);
  for (const UpdatedLinks& file : updated) {
    text += fmt::format("{} {}\n", file.changed ? "recorded the links in" : "no change in", file.path);
    json["updated_links"].push_back({{"file", file.path}, {"changed", file.changed}});
  }
  return {text + (updated.empty() ? "" : "\n") + text_of(run), json_text(json)};
}

}  // namespace weft
