// The sheets of each command that takes --html: their titles, maps and plots. The command adds its document.
#pragma once

#include "analysis/comparison.hpp"
#include "analysis/sweep/summary.hpp"
#include "analysis/traffic.hpp"
#include "harness/runner.hpp"
#include "planning/planning.hpp"
#include "report/page/page.hpp"

namespace weft::page {

/// The comparison must have been made `for_page`.
Sheet comparison_sheet(const Fabric& fabric, const std::vector<analysis::Contender>& contenders);

/// A map of the true Ethernet network, with the links that discovery missed, made up or left undecided.
Sheet ethernet_sheet(const Fabric& truth, const eth::Score& score);

/// A sheet for each fabric of each scenario: the true one, or what a discovery step found, of either network.
/// Those that failed come first, and each has its scenario's document. The scenarios must have run
/// `for_page`.
std::vector<Sheet> run_sheets(const RunReport& run);

Sheet sweep_sheet(const sweep::SweepResult& result);
Sheet plan_sheet(const plan::Plan& plan);
Sheet flow_sheet(const Fabric& fabric, const analysis::FlowStudy& study);
Sheet load_curve_sheet(const Fabric& fabric, const analysis::PacketStudy& study);

}  // namespace weft::page
