// The sheet of a plan: cost against bandwidth.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "report/page/sheets.hpp"
#include "report/text/figures.hpp"

namespace weft::page {
namespace {

using PlottedFigure = Estimate (*)(const plan::Performance&);

Plot cost_plot(const plan::Plan& plan, std::string title, std::string_view pattern, PlottedFigure figure) {
  Plot plot{std::move(title),
            fmt::format("Designs for {} hosts, routed by {}, {}",
                        with_commas(plan.designs.empty() ? 0 : plan.designs[0].structure.hosts),
                        plan.needs.engine, pattern),
            fmt::format("Cost in all{}{}", plan.currency.empty() ? "" : " (" + plan.currency + ")",
                        plan.illustrative ? ", at illustrative prices" : ""),
            "Gb/s an adapter",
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
           fmt::format("{}, {}: {} Gb/s for {}{}", design.id, design.shape, report::estimate_text(value, 1),
                       with_commas(std::llround(design.bill->total_cost())),
                       design.performance->estimated ? " (estimated)" : ""),
           plan.chosen && &design == &plan.designs[*plan.chosen] ? "chosen: " + design.id : ""});
    }
  }
  return plot;
}

}  // namespace

Sheet plan_sheet(const plan::Plan& plan) {
  const auto patterns =
      transformed(plan.needs.mix(), [](const plan::Workload& workload) { return workload.pattern; });
  const std::string bisections = "random one-way bisections";
  return {.title = "Network plan",
          .subtitle = fmt::format("{} design{}", with_commas(plan.designs.size()),
                                  plan.designs.size() == 1 ? "" : "s"),
          .plots = {cost_plot(plan, "Cost against the mix of workloads",
                              fmt::format("{}", fmt::join(patterns, " + ")),
                              [](const plan::Performance& found) { return Estimate{found.mix_gbps}; }),
                    cost_plot(plan, "Cost against bandwidth", bisections,
                              [](const plan::Performance& found) { return found.gbps; }),
                    cost_plot(plan, "Cost against bandwidth after failures", bisections,
                              [](const plan::Performance& found) { return found.gbps_after_failures; })}};
}

}  // namespace weft::page
