#include "report/page/sheets.hpp"

#include <algorithm>

#include "report/text/text_table.hpp"

namespace weft::page {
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

/// Titled by their steps, the end state first.
std::vector<Sheet> infiniband_sheets(const ScenarioReport& scenario) {
  const std::optional<Fabric>& truth = scenario.steps.front().fabric;
  std::vector<Sheet> sheets{truth ? fabric_sheet({*truth}) : Sheet{}};
  sheets.back().title = "as designed";
  for (const StepReport& step : scenario.steps) {
    if (!step.fabric) continue;
    if (&step.fabric->draft() != &sheets.back().view->fabric.draft()) {
      report::FabricView found{*step.fabric, truth};
      if (report::FabricView& last = *sheets.back().view; !last.expected && last.routings.empty()) {
        found.discoveries = std::move(last.discoveries);
        sheets.pop_back();
      }
      sheets.push_back(fabric_sheet(std::move(found)));
      sheets.back().title = step.name;
    }
    report::FabricView& view = *sheets.back().view;
    if (step.result.diagnosis) view.diagnosis = step.result.diagnosis;
    if (step.result.routing)
      view.routings.push_back(
          {step.name.substr(step.name.starts_with("route ") ? 6 : 0), step.result.routing});
    if (const auto missing = count_of(step, "missing"), wrong = count_of(step, "wrong"); missing && wrong) {
      const std::string network = step.result.ethernet_score ? "Ethernet" : "InfiniBand";
      std::erase_if(view.discoveries,
                    [&](const report::DiscoveryScore& earlier) { return earlier.name == network; });
      view.discoveries.push_back({network, *missing, *wrong, count_of(step, "undecided").value_or(0)});
    }
  }
  std::ranges::reverse(sheets);
  return sheets;
}

/// An Ethernet discovery gets a sheet if it is the first or has something to mark, and comes first if it
/// failed.
std::vector<Sheet> scenario_sheets(const ScenarioReport& scenario) {
  std::vector<Sheet> sheets, passed;
  for (const StepReport& step : scenario.steps) {
    const eth::Score* score = step.result.ethernet_score.get();
    const bool failed = step.outcome != Outcome::Passed;
    if (!score || (score->faults() == 0 && !failed && !(sheets.empty() && passed.empty()))) continue;
    (failed ? sheets : passed).emplace_back(ethernet_sheet(*scenario.steps.front().fabric, *score)).title =
        step.name;
  }
  for (Sheet& sheet : infiniband_sheets(scenario)) {
    const bool has_results = sheet.view && (sheet.view->expected || !sheet.view->routings.empty());
    if (has_results || (sheets.empty() && passed.empty())) sheets.push_back(std::move(sheet));
  }
  std::ranges::move(passed, std::back_inserter(sheets));
  for (Sheet& sheet : sheets) {
    sheet.title = sheets.size() > 1 ? fmt::format("{}: {}", scenario.name, sheet.title) : scenario.name;
    sheet.tiles.insert(sheet.tiles.begin(), outcome_tile(scenario));
    sheet.tables.push_back(steps_table(scenario));
  }
  return sheets;
}

}  // namespace

Sheet ethernet_sheet(const Fabric& truth, const eth::Score& score) {
  const EthernetNetwork& network = truth.ethernet();
  const std::size_t hosts = std::ranges::count_if(network.devices, &EthernetDevice::is_host);
  const auto share_tile = [](const char* label, std::size_t part, std::size_t whole, std::string_view links) {
    const std::size_t basis_points = whole == 0 ? 10'000 : 10'000 * part / whole;  // never rounded up to 100%
    return Tile{label, fmt::format("{}%", static_cast<double>(basis_points) / 100),
                fmt::format("{} of {} {}", with_commas(part), with_commas(whole), links)};
  };
  Sheet sheet{
      truth.name(),
      fmt::format("Ethernet: {} switches, {} hosts, {} cables", with_commas(network.devices.size() - hosts),
                  with_commas(hosts), with_commas(network.links.size())),
      {share_tile("Recall", score.found, score.expected, "true links found"),
       share_tile("Between switches", score.switch_links_found, score.switch_links_expected,
                  "true links found"),
       share_tile("Precision", score.reported - score.wrong.size(), score.reported, "reported links right")}};
  sheet.ethernet = {truth, score};
  if (score.wrong_vlans.empty()) return sheet;
  PageTable& vlans = sheet.tables.emplace_back(PageTable{"Wrong VLANs", {"Reported"}});
  for (const std::string& line : score.wrong_vlans) vlans.rows.push_back({line});
  return sheet;
}

Sheet comparison_sheet(const Fabric& fabric, const std::vector<analysis::Contender>& contenders) {
  report::FabricView view{fabric};
  for (const analysis::Contender& contender : contenders)
    view.routings.push_back({contender.name, contender.view, contender.failure});
  return fabric_sheet(std::move(view));
}

std::vector<Sheet> run_sheets(const RunReport& run) {
  std::vector<Sheet> sheets;
  for (const Outcome outcome : {Outcome::Error, Outcome::Failed, Outcome::Passed, Outcome::Skipped}) {
    for (const ScenarioReport& scenario : run.scenarios) {
      if (scenario.outcome == outcome)
        std::ranges::move(scenario_sheets(scenario), std::back_inserter(sheets));
    }
  }
  return sheets;
}

}  // namespace weft::page
