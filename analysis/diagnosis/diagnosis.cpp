#include "analysis/diagnosis/diagnosis.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/diagnosis/deviations.hpp"
#include "analysis/diagnosis/gains.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/parallel.hpp"
#include "support/progress_timer.hpp"

namespace weft::diagnosis {
namespace {

Findings find_in_cabling(const Survey& survey, FreePorts& ports) {
  Findings findings;
  Deviations deviations;
  add_tree_deviations(survey, deviations);
  add_rail_deviations(survey, deviations, findings);
  add_paired_holes(survey, deviations);
  add_rewirings(survey, std::move(deviations), ports, findings);
  add_slow_cables(survey, findings);
  add_weak_parts(survey, ports, findings);
  add_spineless_leaves(survey, ports, findings);
  add_other_anomalies(survey, findings);
  return findings;
}

/// Chooses what to measure: the share of a node's cables that the finding concerns, at the node where that is
/// highest.
double likely_weight(const Survey& survey, const Finding& finding) {
  std::map<NodeId, double> concerned;
  for (const Cable& cable : finding.mend.added) ++concerned[cable.a.node], ++concerned[cable.b.node];
  if (concerned.empty()) {
    for (const NodeId node : finding.nodes) concerned[node] = 1;
  }
  double weight = 0;
  for (const auto& [node, cables] : concerned) {
    const SwitchId id = survey.graph.switch_of(node);
    const std::size_t present = id == no_switch ? 1 : survey.graph.channels_from(id).size();
    weight = std::max(weight, cables / static_cast<double>(present + 1));
  }
  return finding.kind == Kind::WrongRail ? 0 : weight;
}

/// Repairs run side by side, as far as their copies of the tables fit in about a gigabyte.
constexpr std::size_t entries_at_once = 200'000'000;
constexpr std::size_t most_at_once = 16;

void measure_gains(const Survey& survey, const GainMeter& meter, std::size_t limit, Diagnosis& result) {
  std::vector<Finding*> chosen;
  for (Finding& finding : result.findings) {
    if (GainMeter::can_measure(finding)) chosen.push_back(&finding);
  }
  std::ranges::stable_sort(chosen, std::greater(), [&](const Finding* finding) {
    return std::tuple(info_of(finding->kind).stops_traffic, finding->sets_peak_load,
                      likely_weight(survey, *finding));
  });
  chosen.resize(std::min(chosen.size(), limit));
  const std::size_t entries = survey.graph.switch_count() * raw(survey.fabric.top_lid());
  const std::size_t at_once = std::clamp<std::size_t>(entries_at_once / (entries + 1), 1, most_at_once);
  ProgressTimer timer;
  for (std::size_t first = 0; first < chosen.size(); first += at_once) {
    if (timer.is_due()) progress(fmt::format("measured {} of {} gains", first, chosen.size()));
    std::vector<Gain> gains(std::min(at_once, chosen.size() - first));
    run_tasks(gains.size(),
              [&](std::size_t i, std::size_t /*worker*/) { gains[i] = meter.measure(*chosen[first + i]); });
    for (std::size_t i = 0; i < gains.size(); ++i) chosen[first + i]->gain = gains[i];
    result.unmeasured -= gains.size();
  }
  if (std::ranges::any_of(result.findings,
                          [](const Finding& finding) { return !finding.mend.added.empty(); }))
    result.all_mended = meter.measure_all(result.findings);
}

/// Smaller changes of the peak are within what any repair moves.
constexpr double least_peak_gain = 0.02;

/// A worse fault may hide what a mend does for the fabric's peak. So its local peak counts, as far as that is
/// above the peak which remains when all is mended.
auto rank_of(const Finding& finding, const std::optional<Gain>& all_mended) {
  if (info_of(finding.kind).stops_traffic) return std::tuple(0, 0.0, 0.0, finding.kind);
  const Gain gain = finding.gain.value_or(Gain{});
  const auto [before, after] = gain.local_peak_load;
  const double relief = before - std::max(after, all_mended.value_or(gain).peak_load.after);
  return std::tuple(1, relief > least_peak_gain * before ? -relief : 0, -std::max(0.0, gain.total_gbps()),
                    finding.kind);
}

}  // namespace

Findings cabling_findings(const Fabric& fabric) {
  const Survey survey(fabric);
  FreePorts ports(survey);
  return find_in_cabling(survey, ports);
}

Diagnosis diagnose(const Fabric& fabric, const analysis::SourcedRouting& routing, const Engine& engine,
                   const EngineOptions& engine_options, const std::optional<analysis::Counters>& counters,
                   const Options& options) {
  if (!routing.damaged.empty()) {
    warn(fmt::format(
        "{} tables are cut off or damaged, so lost routes may be a fault of the dump; the first, of {}: {}",
        routing.damaged.size(), describe(fabric.node(routing.damaged[0].id)), routing.damaged[0].reason));
  }
  const Survey survey(fabric);
  FreePorts ports(survey);
  Diagnosis result{find_in_cabling(survey, ports), judge(fabric, routing, {.seed = options.seed}),
                   options.thresholds, counters ? counters->file : ""};
  Findings& findings = result.findings;
  add_peak_cut(survey, result.routing.verdict, ports, findings);
  if (!routing.route_seconds)
    add_table_faults(survey, result.routing.verdict, routing.assumes_one_lane, findings);
  if (counters) add_counter_findings(survey, *counters, options.thresholds, findings);
  std::erase_if(findings, [&](const Finding& finding) {
    return std::ranges::count(options.ignored, info_of(finding.kind).name) > 0;
  });
  result.unmeasured = std::ranges::count_if(findings, GainMeter::can_measure);
  try {
    if (result.unmeasured > 0 && options.gains > 0)
      measure_gains(survey, GainMeter(survey, routing.routing, engine, engine_options, options.seed),
                    options.gains, result);
  } catch (const JobFailure& failure) {
    warn(fmt::format("not all gains are measured: {}", failure.what()));
  }
  std::ranges::stable_sort(findings, {},
                           [&](const Finding& finding) { return rank_of(finding, result.all_mended); });
  return result;
}

}  // namespace weft::diagnosis
