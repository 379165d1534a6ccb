// The sheets of `weft run`.
#include <algorithm>
#include <functional>

#include "report/page/sheets.hpp"
#include "report/text/diagnosis.hpp"
#include "report/text/ethernet_discovery.hpp"
#include "report/text/run_summary.hpp"

namespace weft::page {
namespace {

bool has_failed(const StepReport& step) { return step.outcome >= Outcome::Failed; }

/// Titled by their steps, the end state first. A sheet opens with the routing of a step that failed.
std::vector<Sheet> infiniband_sheets(const ScenarioReport& scenario) {
  const std::optional<Fabric>& truth = scenario.steps.front().fabric;
  std::vector<Sheet> sheets{truth && !truth->nodes().empty() ? map_sheet({*truth}) : Sheet{}};
  sheets.back().title = "as designed";
  for (const StepReport& step : scenario.steps) {
    if (!step.fabric || !sheets.back().view || step.result.ethernet_score) continue;
    if (const report::FabricView& last = *sheets.back().view; &step.fabric->draft() != &last.fabric.draft()) {
      if (!last.expected && last.routings.empty()) sheets.pop_back();
      sheets.push_back(
          map_sheet({*step.fabric, report::ExpectedFabric(*truth, *step.fabric, compare::MatchBy::Guid)}));
      sheets.back().title = step.name;
    }
    Sheet& sheet = sheets.back();
    std::vector<report::NamedRouting>& routings = sheet.view->routings;
    if (step.result.diagnosis) sheet.view->diagnosis = step.result.diagnosis;
    if (step.result.routing) {
      routings.insert(has_failed(step) && !sheet.has_failed ? routings.begin() : routings.end(),
                      {step.name.substr(step.name.starts_with("route ") ? 6 : 0), step.result.routing});
    }
    sheet.has_failed = sheet.has_failed || has_failed(step);
  }
  std::ranges::reverse(sheets);
  return sheets;
}

/// What a step found. Whether that is good or bad is for the scenario to say.
Document as_details(Document details) {
  for (DocumentBlock& block : details.blocks) {
    for (DocumentRow& row : block.rows) row.is_headline = false;
  }
  return details;
}

/// An Ethernet discovery gets a sheet if it is the first or has something to mark.
std::vector<Sheet> ethernet_sheets(const ScenarioReport& scenario) {
  std::vector<Sheet> sheets;
  for (const StepReport& step : scenario.steps) {
    const eth::Score* score = step.result.ethernet_score.get();
    if (!score || (score->faults() == 0 && !has_failed(step) && !sheets.empty())) continue;
    Sheet& sheet = sheets.emplace_back(ethernet_sheet(*scenario.steps.front().fabric, *score));
    sheet.title = step.name;
    sheet.document = as_details(score->map ? found_document(*score->map) : *render(*score, false).document);
    sheet.has_failed = has_failed(step);
  }
  return sheets;
}

std::vector<Sheet> scenario_sheets(const ScenarioReport& scenario, const Document& totals) {
  std::vector<Sheet> sheets = infiniband_sheets(scenario), ethernet = ethernet_sheets(scenario);
  const auto is_bare = [](const Sheet& sheet) {
    return !sheet.view || (!sheet.view->expected && !sheet.view->diagnosis && sheet.view->routings.empty());
  };
  if (!ethernet.empty()) std::erase_if(sheets, is_bare);
  std::ranges::move(ethernet, std::back_inserter(sheets));
  std::stable_partition(sheets.begin(), sheets.end(), std::mem_fn(&Sheet::has_failed));
  for (Sheet& sheet : sheets) {
    sheet.title = sheets.size() > 1 ? fmt::format("{}: {}", scenario.name, sheet.title) : scenario.name;
    sheet.document = scenario_document(scenario) + totals + sheet.document;
    if (sheet.view && sheet.view->diagnosis)
      sheet.document += as_details(*render(sheet.view->fabric, *sheet.view->diagnosis, false).document);
    sheet.has_failed = scenario.outcome >= Outcome::Failed;
  }
  return sheets;
}

}  // namespace

std::vector<Sheet> run_sheets(const RunReport& run) {
  const Document totals = totals_document(run);
  std::vector<Sheet> sheets;
  for (const Outcome outcome : {Outcome::Error, Outcome::Failed, Outcome::Passed, Outcome::Skipped}) {
    for (const ScenarioReport& scenario : run.scenarios) {
      if (scenario.outcome == outcome)
        std::ranges::move(scenario_sheets(scenario, totals), std::back_inserter(sheets));
    }
  }
  return sheets;
}

}  // namespace weft::page
