#include "report/text/run_summary.hpp"

#include <array>
#include <cmath>
#include <sstream>

#include <nlohmann/json.hpp>

#include "report/text/document.hpp"
#include "support/json.hpp"

namespace weft {
namespace {

constexpr unsigned run_report_version = 1;
constexpr std::size_t detail_lines_shown = 100;

std::string mark(Outcome outcome) {
  return std::array{"skip", "ok", "FAIL", "ERROR"}.at(static_cast<std::size_t>(outcome));
}

Document explanation(const StepReport& step) {
  if (step.problems.empty()) return {};
  Document problems;
  for (const std::string& problem : step.problems)
    problems += doc::headline(fmt::format("  {}: {}\n", step.name, problem), Tone::Bad);
  std::string text;
  std::istringstream details(step.result.details);
  std::size_t count = 0;
  for (std::string line; std::getline(details, line);) {
    if (++count <= detail_lines_shown) text += line.empty() ? "\n" : "    " + line + '\n';
  }
  if (count > detail_lines_shown)
    text += fmt::format("    and {} more lines; --json and --junit have them\n", count - detail_lines_shown);
  return problems + doc::in_text(text) + doc::on_page(doc::verbatim(step.result.details));
}

std::size_t not_passed(const RunReport& run) {
  return run.count(Outcome::Failed) + run.count(Outcome::Error);
}

std::string text_of(const RunReport& run) {
  std::string text;
  for (const ScenarioReport& scenario : run.scenarios) text += scenario_document(scenario).text();
  return text + totals_document(run).text();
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

Document scenario_document(const ScenarioReport& scenario) {
  std::vector<TextRow> rows;
  Document explanations;
  for (const StepReport& step : scenario.steps) {
    rows.push_back(
        {mark(step.outcome), step.name, fmt::format("{:6.2f} s", step.seconds), step.result.summary});
    explanations += explanation(step);
  }
  Document text = doc::heading(fmt::format("{}{}{}\n", scenario.name,
                                           scenario.description.empty() ? "" : ": ", scenario.description)) +
                  doc::facts(rows, "  ");
  text.last().topic = DocumentBlock::Topic::Steps;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (scenario.steps[i].outcome >= Outcome::Failed) text.last().rows[i].tone = Tone::Bad;
  }
  if (!explanations.blocks.empty()) text += "\n" + doc::section("What failed") + explanations;
  return text + "\n";
}

Document totals_document(const RunReport& run) {
  std::string failures;
  for (const ScenarioReport& scenario : run.scenarios) {
    if (scenario.outcome >= Outcome::Failed && run.scenarios.size() > 1)
      failures += fmt::format("{} {}\n", mark(scenario.outcome), scenario.source);
  }
  const Tone tone = not_passed(run) > 0 ? Tone::Bad : good_if(run.count(Outcome::Passed) > 0, Tone::Neutral);
  return failures + doc::headline(fmt::format("{} passed, {} failed, {} skipped in {:.1f} s\n",
                                              run.count(Outcome::Passed), not_passed(run),
                                              run.count(Outcome::Skipped), run.seconds()),
                                  tone);
}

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
