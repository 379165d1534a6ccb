#include "analysis/sweep/summary.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <tuple>

#include "support/statistics.hpp"

namespace weft::sweep {
namespace {

std::optional<std::size_t> count_safe(std::span<const Run> runs, std::optional<bool> Run::*verdict) {
  if (std::ranges::any_of(runs, [&](const Run& run) { return run.error.empty() && !(run.*verdict); }))
    return std::nullopt;
  return std::ranges::count(runs, true, verdict);
}

template <class Number>
std::optional<Estimate> estimate_if_known(std::span<const Run> runs, std::optional<Number> Run::*figure) {
  std::vector<double> sample;
  for (const Run& run : runs) {
    if (!run.error.empty()) continue;
    const std::optional<Number>& value = run.*figure;
    if (!value) return std::nullopt;
    sample.push_back(static_cast<double>(*value));
  }
  return sample.empty() ? std::nullopt : std::optional(estimate(sample));
}

/// A bare share is that of the routed runs that are safe under any traffic.
std::string deadlock_freedom(std::span<const Run> runs) {
  const auto routed = std::ranges::count(runs, "", &Run::error);
  std::map<std::string, std::size_t> by_condition;
  for (const Run& run : runs) {
    if (run.verdicts_held() > 0)
      ++by_condition[run.verdicts_held() == level_uses.size() ? "" : ' ' + run.deadlock_freedom()];
  }
  if (by_condition.empty()) by_condition.emplace("", 0);
  std::string text;
  for (const auto& [condition, count] : by_condition)
    text += fmt::format("{}{}/{}{}", text.empty() ? "" : ", ", count, routed, condition);
  return text;
}

Point point_of(std::span<const Run> runs) {
  const auto over = [&](auto member) {
    std::vector<double> sample;
    for (const Run& run : runs) {
      if (run.error.empty()) sample.push_back(static_cast<double>(run.*member));
    }
    return estimate(sample);
  };
  const Run& first = runs.front();
  return {first.fabric,
          first.engine,
          first.failure,
          first.failed,
          first.failed_share,
          runs.size(),
          runs.size() - std::ranges::count(runs, "", &Run::error),
          static_cast<std::size_t>(std::ranges::count(runs, true, &Run::deadlock_free)),
          count_safe(runs, &Run::deadlock_free_connections),
          count_safe(runs, &Run::deadlock_free_level0),
          deadlock_freedom(runs),
          over(&Run::ebb),
          over(&Run::lanes),
          over(&Run::max_load),
          over(&Run::lost_pairs),
          over(&Run::changed_entries),
          over(&Run::changed_share),
          estimate_if_known(runs, &Run::max_load_bound),
          estimate_if_known(runs, &Run::max_load_gap),
          runs.front().failed > 0 && std::ranges::count(runs, "", &Run::error) > 0
              ? count_safe(runs, &Run::change_over_safe)
              : std::nullopt,
          std::ranges::max(runs, {}, &Run::forwarding).forwarding,
          estimate_if_known(runs, &Run::max_even_split_load),
          estimate_if_known(runs, &Run::throughput)};
}

Ranking ranking_of(std::span<const Run> runs, double intact_ebb) {
  Ranking ranking{intact_ebb, {runs.begin(), runs.end()}};
  std::ranges::stable_sort(ranking.runs, std::greater{}, [](const Run& run) {
    return std::tuple(!run.error.empty(), run.lost_pairs, !run.deadlock_free,
                      level_uses.size() - run.verdicts_held(), -run.ebb, run.max_load, run.changed_entries);
  });
  return ranking;
}

}  // namespace

SweepResult summarize(std::vector<Run> runs) {
  SweepResult result{std::move(runs)};
  const auto level = [](const Run& run) { return std::tie(run.fabric, run.engine, run.failure, run.failed); };
  double intact_ebb = 0;
  for (auto first = result.runs.begin(); first != result.runs.end();) {
    const auto last =
        std::find_if(first, result.runs.end(), [&](const Run& run) { return level(run) != level(*first); });
    const std::span<const Run> group(&*first, last - first);
    if (first->failure == FailureKind::None) intact_ebb = first->ebb;
    if (is_single(first->failure)) {
      result.rankings.push_back(ranking_of(group, intact_ebb));
    } else {
      result.points.push_back(point_of(group));
    }
    first = last;
  }
  return result;
}

}  // namespace weft::sweep
