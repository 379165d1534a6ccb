// The sheet of a plan: cost against bandwidth, all designs, and each phase of the chosen one.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "report/page/sheets.hpp"
#include "report/text/text_table.hpp"

namespace weft::page {
namespace {

using Cells = std::vector<TableCell>;
using PlottedFigure = Estimate (*)(const plan::Performance&);

Plot cost_plot(const plan::Plan& plan, std::string title, std::string y_label, PlottedFigure figure) {
  Plot plot{std::move(title),
            fmt::format("Cost in all{}{}", plan.currency.empty() ? "" : " (" + plan.currency + ")",
                        plan.illustrative ? ", at illustrative prices" : ""),
            std::move(y_label),
            {},
            "The front also weighs power. Designs that were screened out or rejected are in the table."};
  for (const bool front : {true, false}) {
    for (const plan::Design& design : plan.designs) {
      if (!design.bill || !design.performance || (design.standing == plan::Standing::Front) != front)
        continue;
      if (design.standing == plan::Standing::Rejected && design.family != plan::proposal_family) continue;
      const Estimate value = figure(*design.performance);
      const std::string name = front || design.family == plan::proposal_family ? design.family : "dominated";
      auto series = std::ranges::find(plot.series, name, &PlotSeries::name);
      if (series == plot.series.end())
        series = plot.series.insert(series, {name, {}, false, name == "dominated"});
      series->points.push_back(
          {design.bill->total_cost(), value.mean, value.margin.value_or(0),
           design.id + ", " + design.shape + (design.performance->estimated ? " (estimated)" : ""),
           plan.chosen && &design == &plan.designs[*plan.chosen] ? "chosen: " + design.id : ""});
    }
  }
  return plot;
}

PageTable designs_table(const plan::Plan& plan) {
  const std::vector<plan::Workload> mix = plan.needs.mix();
  PageTable table{
      "Designs",
      {"Design", "Standing", "Switch", "Shape", "Switches", "Cost", "kW", "Gb/s", "After failures", "Mix"}};
  for (const plan::Workload& workload : mix) table.columns.push_back(workload.pattern);
  table.columns.emplace_back("Remarks");
  auto designs = transformed(plan.designs, [](const plan::Design& design) { return &design; });
  std::ranges::stable_sort(designs, {}, &plan::Design::standing);
  for (const plan::Design* design : designs) {
    Cells& row = table.rows.emplace_back(
        Cells{design->id, std::string(plan::standing_names.at(raw(design->standing))), design->switch_text(),
              design->shape, static_cast<double>(design->structure.switches)});
    if (design->bill) row.insert(row.end(), {design->bill->total_cost(), design->bill->watts() / 1000});
    if (const auto& found = design->performance; design->bill && found) {
      row.insert(row.end(), {found->gbps.mean, found->gbps_after_failures.mean, found->mix_gbps});
      for (const plan::Workload& workload : mix)
        row.push_back(found->job(workload) ? TableCell(found->job(workload)->gbps) : "");
    }
    row.resize(table.columns.size());
    row.back() =
        (design->performance && design->performance->estimated ? "(estimated) " : "") + design->remark();
  }
  return table;
}

void add_orders(const plan::Design& design, Sheet& sheet) {
  const std::vector<plan::Order>& orders = design.bill->orders;
  PageTable phases{
      "Phases of " + design.id,
      {"Phase", "Year", "Hosts", "Switches", "Racks", "Cost", "Links moved", "Links with new parts"}};
  for (std::size_t i = 0; i < orders.size(); ++i) {
    const plan::Order& order = orders[i];
    phases.rows.push_back({1.0 + i, order.year, 1.0 * order.hosts,
                           1.0 * design.after_phase(i).structure.switches, 1.0 * order.racks, order.cost,
                           1.0 * order.moved_cables, 1.0 * order.replaced_cables});
  }
  sheet.tables.push_back(std::move(phases));
  for (std::size_t i = 0; i < orders.size(); ++i) {
    PageTable parts{"Parts of " + design.id + (orders.size() > 1 ? fmt::format(", phase {}", i + 1) : ""),
                    {"Part", "Count", "Each", "Cost", "Of which spares"}};
    for (const plan::PartCount& line : orders[i].parts)
      parts.rows.push_back({line.part.name, 1.0 * line.count, plan::exact_money(line.part.price),
                            plan::exact_money(line.cost()), 1.0 * line.spares});
    sheet.tables.push_back(std::move(parts));
  }
}

void add_chosen_design(const plan::Plan& plan, const plan::Design& design, Sheet& sheet) {
  sheet.tiles.push_back({"Chosen design", design.id, plan.passed() ? design.shape : design.problems.front(),
                         plan.passed() ? Standing::Good : Standing::Bad});
  if (design.performance) {
    const auto [own, connections, level0] = design.performance->deadlock_free;
    if (own && !(connections && level0)) {
      sheet.tiles.push_back({"Deadlock-free", to_string(all_or_none({own, connections, level0})),
                             "between hosts", connections ? Standing::Doubtful : Standing::Bad});
    }
  }
  if (!design.notes.empty()) {
    sheet.tables.push_back({"Notes on " + design.id,
                            {"Note"},
                            transformed(design.notes, [](const std::string& note) { return Cells{note}; })});
  }
  if (!design.bill) return;
  const plan::Bill& bill = *design.bill;
  const auto amount = [&](double cost) { return with_commas(std::llround(cost)) + " " + plan.currency; };
  sheet.tiles.push_back(
      {"Cost", amount(bill.total_cost()), plan.illustrative ? "illustrative prices, not quotes" : ""});
  if (bill.total_cost() != bill.cost()) {
    sheet.tiles.push_back({"First purchase", amount(bill.cost()),
                           fmt::format("later phases {}; support {}; energy {}", amount(bill.growth_cost()),
                                       amount(bill.support_cost), amount(bill.energy_cost))});
  }
  sheet.tiles.push_back(
      {"Power", fmt::format("{:.1f} kW", bill.watts() / 1000), fmt::format("{} racks", bill.racks())});
  if (design.performance) {
    sheet.tiles.push_back({"Bisection bandwidth", fmt::format("{:.1f} Gb/s", design.performance->gbps.mean),
                           fmt::format("an adapter; {}{:.1f} after failures",
                                       design.performance->failures_estimated ? "about " : "",
                                       design.performance->gbps_after_failures.mean)});
    sheet.tiles.push_back({"Mix of workloads", fmt::format("{:.1f} Gb/s", design.performance->mix_gbps),
                           design.gives_up.empty() ? "" : design.remark()});
  }
  add_orders(design, sheet);
}

}  // namespace

Sheet plan_sheet(const plan::Plan& plan) {
  Sheet sheet{
      "Network plan",
      fmt::format("{} designs, {} on the Pareto front, routed by {}", with_commas(plan.designs.size()),
                  std::ranges::count(plan.designs, plan::Standing::Front, &plan::Design::standing),
                  plan.needs.engine)};
  const std::string bisection = "Bisection bandwidth (Gb/s an adapter)";
  sheet.plots = {cost_plot(plan, "Cost against the mix of workloads", "Gb/s an adapter",
                           [](const plan::Performance& found) { return Estimate{found.mix_gbps}; }),
                 cost_plot(plan, "Cost against bandwidth", bisection,
                           [](const plan::Performance& found) { return found.gbps; }),
                 cost_plot(plan, "Cost against bandwidth after failures", bisection,
                           [](const plan::Performance& found) { return found.gbps_after_failures; })};
  sheet.tables.push_back(designs_table(plan));
  if (plan.chosen) add_chosen_design(plan, plan.designs[*plan.chosen], sheet);
  if (!plan.chosen)
    sheet.tiles.push_back({"Chosen design", "None", "no design meets the requirements", Standing::Bad});
  return sheet;
}

}  // namespace weft::page
