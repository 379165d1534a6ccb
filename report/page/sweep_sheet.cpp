// The sheet of a sweep: curves against the share of links or switches that failed.
#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "report/page/sheets.hpp"
#include "report/text/figures.hpp"

namespace weft::page {
namespace {

std::string names_in(const sweep::SweepResult& result, std::string sweep::Point::*name) {
  std::set<std::string> names;
  for (const sweep::Point& point : result.points) names.insert(point.*name);
  return fmt::format("{}", fmt::join(names, " and "));
}

/// The mean over the runs that were routed, and a caption for the others.
PlotPoint plotted_level(const sweep::Point& point, const Estimate& value) {
  const std::string failed = fmt::format("{} failed", with_commas(point.failed));
  PlotPoint plotted{.x = 100 * point.failed_share, .label = failed};
  if (point.errors > 0) plotted.caption = fmt::format("{} of {} not routed", point.errors, point.runs);
  if (point.errors == point.runs) return plotted;
  plotted.y = value.mean;
  plotted.margin = value.margin.value_or(0);
  plotted.label = fmt::format("{} with {}", report::estimate_text(value, 4), failed);
  return plotted;
}

/// Adds a curve for each fabric and engine.
Plot failure_plot(Plot plot, const sweep::SweepResult& result, sweep::FailureKind kind,
                  Estimate sweep::Point::*figure) {
  const bool one_fabric = result.points.front().fabric == result.points.back().fabric;
  plot.title += fmt::format(" against failed {}", to_string(kind));
  plot.x_label = fmt::format("Failed {} (%)", to_string(kind));
  plot.note = "Means over the runs that were routed, with 95% confidence intervals.";
  for (const sweep::Point& point : result.points) {
    if (point.failure != kind && point.failure != sweep::FailureKind::None) continue;
    const std::string name = one_fabric ? point.engine : point.fabric + " " + point.engine;
    auto series = std::ranges::find(plot.series, name, &PlotSeries::name);
    if (series == plot.series.end()) series = plot.series.insert(series, {name});
    series->points.push_back(plotted_level(point, point.*figure));
  }
  for (PlotSeries& series : plot.series) std::ranges::stable_sort(series.points, {}, &PlotPoint::x);
  return plot;
}

}  // namespace

Sheet sweep_sheet(const sweep::SweepResult& result) {
  using sweep::FailureKind;
  Sheet sheet{"Failure study", names_in(result, &sweep::Point::fabric)};
  const std::string subject =
      fmt::format("{}, routed by {}", sheet.subtitle, names_in(result, &sweep::Point::engine));
  const Plot bandwidth{.title = "Bandwidth",
                       .subject = subject + ", random bisections",
                       .y_label = "Bisection bandwidth, as a share of the link rate"};
  const Plot rerouting{.title = "Rerouting",
                       .subject = subject + ", routes of all pairs",
                       .y_label = "Share of table entries that changed"};
  for (const FailureKind kind : {FailureKind::Links, FailureKind::Switches}) {
    if (std::ranges::count(result.points, kind, &sweep::Point::failure) == 0) continue;
    sheet.plots.push_back(failure_plot(bandwidth, result, kind, &sweep::Point::ebb));
    sheet.plots.push_back(failure_plot(rerouting, result, kind, &sweep::Point::changed_share));
  }
  return sheet;
}

}  // namespace weft::page
