#include "report/page/sheets.hpp"

#include <algorithm>

#include "harness/comparison.hpp"
#include "harness/runner.hpp"

namespace weft {
namespace {

std::optional<std::size_t> count_of(const StepReport& step, std::string_view name) {
  const auto found = std::ranges::find(step.result.figures, name, &Figure::name);
  if (found == step.result.figures.end()) return std::nullopt;
  return static_cast<std::size_t>(std::get<double>(found->value));
}

PageTable steps_table(const ScenarioReport& scenario) {
  PageTable table{"Steps", {"Step", "Outcome", "Seconds", "Result"}};
  for (const StepReport& step : scenario.steps) {
    std::string result = step.result.summary;
    for (const std::string& problem : step.problems) result += "\n" + problem;
    if (!step.problems.empty()) result += "\n" + step.result.details;
    table.rows.push_back({step.name, to_string(step.outcome), step.seconds, result});
  }
  return table;
}

Tile outcome_tile(const ScenarioReport& scenario) {
  const Outcome outcome = scenario.outcome;
  return {"Scenario", to_string(outcome),
          fmt::format("{} of {} steps passed",
                      std::ranges::count(scenario.steps, Outcome::Passed, &StepReport::outcome),
                      scenario.steps.size()),
          outcome == Outcome::Passed    ? Standing::Good
          : outcome == Outcome::Skipped ? Standing::Neutral
                                        : Standing::Bad};
}

std::vector<Sheet> scenario_sheets(const ScenarioReport& scenario) {
  const std::optional<Fabric>& truth = scenario.steps.front().fabric;
  std::vector<Sheet> sheets{truth ? fabric_sheet({*truth}) : Sheet{}};
  std::vector<std::string> names{"as designed"};
  for (const StepReport& step : scenario.steps) {
    if (!step.fabric) continue;
    if (&step.fabric->draft() != &sheets.back().view->fabric.draft()) {
      FabricView found{*step.fabric, truth};
      if (FabricView& last = *sheets.back().view; !last.expected && last.routings.empty()) {
        found.discoveries = std::move(last.discoveries);
        sheets.pop_back();
        names.pop_back();
      }
      sheets.push_back(fabric_sheet(std::move(found)));
      names.push_back(step.name);
    }
    FabricView& view = *sheets.back().view;
    if (step.result.routing)
      view.routings.push_back(
          {step.name.substr(step.name.starts_with("route ") ? 6 : 0), step.result.routing});
    if (const auto missing = count_of(step, "missing"), wrong = count_of(step, "wrong"); missing && wrong) {
      view.discoveries.push_back({count_of(step, "precision") ? "Ethernet" : "InfiniBand", *missing, *wrong,
                                  count_of(step, "undecided").value_or(0)});
    }
  }
  for (std::size_t i = 0; i < sheets.size(); ++i) {
    sheets[i].title = sheets.size() > 1 ? fmt::format("{}: {}", scenario.name, names[i]) : scenario.name;
    sheets[i].tiles.push_back(outcome_tile(scenario));
    sheets[i].tables.push_back(steps_table(scenario));
  }
  std::ranges::reverse(sheets);  // the end state first
  return sheets;
}

}  // namespace

Sheet comparison_sheet(const Fabric& fabric, const std::vector<Contender>& contenders) {
  FabricView view{fabric};
  for (const Contender& contender : contenders)
    view.routings.push_back({contender.name, contender.view, contender.failure});
  return fabric_sheet(std::move(view));
}

std::vector<Sheet> run_sheets(const RunReport& run) {
  std::vector<Sheet> sheets;
  for (const Outcome outcome : {Outcome::Error, Outcome::Failed, Outcome::Passed, Outcome::Skipped}) {
    for (const ScenarioReport& scenario : run.scenarios) {
      if (scenario.outcome != outcome) continue;
      for (Sheet& sheet : scenario_sheets(scenario)) sheets.push_back(std::move(sheet));
    }
  }
  return sheets;
}

}  // namespace weft
