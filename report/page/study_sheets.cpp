// The sheets of sweeps and packet simulations: plots and tables, without a map.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "analysis/verdict_figures.hpp"
#include "report/page/sheets.hpp"
#include "report/text/text_table.hpp"
#include "report/text/traffic.hpp"

namespace weft::page {
namespace {

using Row = std::vector<TableCell>;

TableCell count(std::uint64_t value) { return static_cast<double>(value); }

PlotSeries& series_named(Plot& plot, const std::string& name, bool joined = true) {
  const auto found = std::ranges::find(plot.series, name, &PlotSeries::name);
  return found != plot.series.end() ? *found : plot.series.emplace_back(PlotSeries{name, {}, joined});
}

/// A curve for each fabric and engine, of a share in per cent.
Plot failure_plot(const sweep::SweepResult& result, sweep::FailureKind kind, Estimate sweep::Point::*figure,
                  std::string_view title, std::string y_label) {
  const bool one_fabric = result.points.front().fabric == result.points.back().fabric;
  Plot plot{fmt::format("{} against failed {}", title, to_string(kind)),
            fmt::format("Failed {} (%)", to_string(kind)),
            std::move(y_label),
            {},
            "Means over the seeds, with 95% confidence intervals."};
  for (const sweep::Point& point : result.points) {
    if ((point.failure != kind && point.failure != sweep::FailureKind::None) || point.errors == point.runs)
      continue;
    const Estimate& value = point.*figure;
    series_named(plot, one_fabric ? point.engine : point.fabric + " " + point.engine)
        .points.push_back({100 * point.failed_share, 100 * value.mean, 100 * value.margin.value_or(0)});
  }
  for (PlotSeries& series : plot.series) std::ranges::stable_sort(series.points, {}, &PlotPoint::x);
  return plot;
}

PageTable points_table(const sweep::SweepResult& result) {
  PageTable table{"Levels of failure",
                  {"Fabric", "Engine", "Failure", "Failed", "Runs", "Not routed", "Deadlock-free",
                   "Bandwidth (%)", "Lanes", "Lost pairs", "Changed entries", "Max load", "Gap"}};
  const bool with_forwarding = std::ranges::any_of(
      result.points, [](const sweep::Point& point) { return point.forwarding.has_value(); });
  if (with_forwarding)
    table.columns.insert(table.columns.end(), {"Forwarding", "Even-split load", "Throughput (%)"});
  if (std::ranges::any_of(result.points,
                          [](const sweep::Point& point) { return point.change_over_safe.has_value(); }))
    table.columns.emplace_back("Safe change-overs");
  for (const sweep::Point& point : result.points) {
    Row& row = table.rows.emplace_back(Row{point.fabric, point.engine, std::string(to_string(point.failure)),
                                           count(point.failed), count(point.runs), count(point.errors),
                                           point.deadlock_freedom});
    if (point.errors < point.runs)
      row.insert(row.end(),
                 {100 * point.ebb.mean, point.lanes.mean, point.lost_pairs.mean, point.changed_entries.mean,
                  point.max_load.mean, analysis::gap_text(point.mean_gap())});
    if (point.throughput && point.max_even_split_load) {
      row.insert(row.end(), {point.forwarding.value_or(""), point.max_even_split_load->mean,
                             100 * point.throughput->mean});
    } else if (with_forwarding) {
      row.resize(row.size() + 3);
    }
    if (point.change_over_safe) row.emplace_back(count(*point.change_over_safe));
    row.resize(table.columns.size());
  }
  return table;
}

PageTable ranking_table(const sweep::Ranking& ranking) {
  const sweep::Run& worst = ranking.runs.front();
  PageTable table{fmt::format("Single failures, the worst first: {}, {}", worst.fabric, worst.engine),
                  {worst.failure == sweep::FailureKind::OneLink ? "Link" : "Switch", "Deadlock-free",
                   "Lost pairs", "Bandwidth (%)", "Change", "Max load", "Gap", "Changed entries"}};
  for (const sweep::Run& run : ranking.runs) {
    Row row{run.label(),
            run.deadlock_freedom(),
            count(run.lost_pairs),
            100 * run.ebb,
            100 * (run.ebb - ranking.intact_ebb),
            count(run.max_load),
            analysis::gap_text(run.max_load_gap),
            count(run.changed_entries)};
    table.rows.push_back(run.error.empty() ? row : Row{run.element, "not routed", "", "", "", "", "", ""});
  }
  return table;
}

}  // namespace

Sheet sweep_sheet(const sweep::SweepResult& result) {
  using sweep::FailureKind, sweep::Run;
  const bool one_fabric = result.runs.front().fabric == result.runs.back().fabric;
  Sheet sheet{"Failure study", one_fabric ? result.runs.front().fabric : ""};
  const auto tally = [&](std::string label, Standing otherwise, bool (*passes)(const Run&)) {
    const std::size_t passed = std::ranges::count_if(result.runs, passes);
    sheet.tiles.push_back({std::move(label), with_commas(passed),
                           "of " + with_commas(result.runs.size()) + " runs",
                           passed == result.runs.size() ? Standing::Good : otherwise});
  };
  tally("Routed", Standing::Bad, [](const Run& run) { return run.error.empty(); });
  const auto own = [](const Run& run) { return run.deadlock_free; };
  const auto always = [](const Run& run) { return run.verdicts_held() == level_uses.size(); };
  if (std::ranges::all_of(result.runs, [&](const Run& run) { return own(run) == always(run); })) {
    tally("Deadlock-free", Standing::Bad, always);
  } else {
    tally("Deadlock-free on own SLs", Standing::Bad, own);
    if (std::ranges::any_of(result.runs,
                            [](const Run& run) { return run.deadlock_free_level0.has_value(); })) {
      tally("For connections", Standing::Bad,
            [](const Run& run) { return run.deadlock_free_connections == true; });
      tally("All on SL 0", Standing::Doubtful,
            [](const Run& run) { return run.deadlock_free_level0 == true; });
    }
  }
  tally("No pair lost", Standing::Doubtful,
        [](const Run& run) { return run.error.empty() && run.lost_pairs == 0; });
  for (const FailureKind kind : {FailureKind::Links, FailureKind::Switches}) {
    if (std::ranges::count(result.points, kind, &sweep::Point::failure) == 0) continue;
    sheet.plots.push_back(
        failure_plot(result, kind, &sweep::Point::ebb, "Bandwidth", "Bisection bandwidth (% of link rate)"));
    sheet.plots.push_back(
        failure_plot(result, kind, &sweep::Point::changed_share, "Rerouting", "Changed table entries (%)"));
  }
  sheet.tables.push_back(points_table(result));
  for (const sweep::Ranking& ranking : result.rankings) sheet.tables.push_back(ranking_table(ranking));
  return sheet;
}

Sheet load_curve_sheet(const Fabric& fabric, const analysis::PacketStudy& study) {
  traffic::LoadCurve curve = study.curve;
  const std::string offered = "Offered load (% of link rate)";
  Plot latency{"Latency against load",
               offered,
               "Latency (µs)",
               {{"mean"}, {"median"}, {"99th percentile"}},
               "Simulated, from a packet's creation to its arrival. Loads that deadlock are left out."};
  Plot throughput{"Throughput against load", offered, "Accepted load (% of link rate)", {{"accepted"}}};
  PageTable table{"Loads",
                  {"Offered (%)", "Accepted (%)", "Mean (µs)", "Median (µs)", "99th percentile (µs)",
                   "Delivered", "Lost", "Stuck"}};
  Tile deadlock{"Deadlock", "None", "at the loads that were tried", Standing::Good};
  if (const traffic::LoadPoint* point = study.first_deadlock(); point != nullptr && point->deadlock) {
    deadlock = {"Deadlock",
                study.provoked ? "When provoked" : fmt::format("At {:.3g}% load", 100 * point->offered),
                fmt::format("a cycle of {} buffers", point->deadlock->cycle.size()), Standing::Bad};
  }
  double peak = 0;
  std::uint64_t lost = 0;
  std::ranges::stable_sort(curve, {}, &traffic::LoadPoint::offered);
  for (const traffic::LoadPoint& point : curve) {
    const double load = 100 * point.offered;
    table.rows.push_back({load, 100 * point.accepted, point.mean_latency_us, point.median_latency_us,
                          point.p99_latency_us, count(point.delivered), count(point.lost),
                          count(point.stuck)});
    throughput.series[0].points.push_back({load, 100 * point.accepted});
    peak = std::max(peak, 100 * point.accepted);
    lost += point.lost;
    if (point.deadlock || point.mean_latency_us == 0) continue;
    latency.series[0].points.push_back({load, point.mean_latency_us});
    latency.series[1].points.push_back({load, point.median_latency_us});
    latency.series[2].points.push_back({load, point.p99_latency_us});
  }
  return {.title = fabric.name(),
          .subtitle = fmt::format("Packet simulation with {}, {}, {}", queues_text(study.options.queues),
                                  study.workload.forwarding_text(false), study.workload.levels_text()),
          .tiles = {deadlock,
                    {"Lost packets", with_commas(lost), "for want of a route",
                     lost == 0 ? Standing::Good : Standing::Bad},
                    {"Highest throughput", fmt::format("{:.1f}%", peak), "of link rate"}},
          .plots = {latency, throughput},
          .tables = {table}};
}

}  // namespace weft::page
