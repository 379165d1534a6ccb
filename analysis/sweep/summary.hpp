#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/sweep/study.hpp"
#include "support/statistics.hpp"

namespace weft::sweep {

/// One fabric, engine and level of failure, over all seeds. The estimates leave out runs with an error.
struct Point {
  std::string fabric;
  std::string engine;
  FailureKind failure = FailureKind::None;  // `None` starts the curves of both links and switches
  std::size_t failed = 0;
  double failed_share = 0;
  std::size_t runs = 0;
  std::size_t errors = 0;
  // Runs for which each verdict holds; unknown if a routed run lacks it.
  std::size_t deadlock_free = 0;
  std::optional<std::size_t> deadlock_free_connections;
  std::optional<std::size_t> deadlock_free_level0;
  std::string deadlock_freedom;  // the same in words: "3/5, 2/5 only on own SLs"
  Estimate ebb;
  Estimate lanes;
  Estimate max_load;
  Estimate lost_pairs;
  Estimate changed_entries;
  Estimate changed_share;
  // Unknown unless there are routed runs, and all have them.
  std::optional<Estimate> max_load_bound;
  std::optional<Estimate> max_load_gap;
  std::optional<std::size_t> change_over_safe;  // runs; only in a study of repairs
  std::optional<std::string> forwarding;
  std::optional<Estimate> max_even_split_load;
  std::optional<Estimate> throughput;

  std::optional<double> mean_gap() const {
    return max_load_gap ? std::optional(max_load_gap->mean) : std::nullopt;
  }
};

/// Calls `visit(name, estimate)` for each estimate of a point, as files name them.
template <class Visit>
void for_each_estimate(const Point& point, const Visit& visit) {
  visit("ebb", point.ebb);
  visit("lanes", point.lanes);
  visit("max_load", point.max_load);
  visit("lost_pairs", point.lost_pairs);
  visit("changed_entries", point.changed_entries);
  visit("changed_share", point.changed_share);
}

/// The single failures of one fabric, engine and kind, the worst first: those that the engine cannot route,
/// then by lost pairs, by a risk of deadlock, by bandwidth, by the highest load and by changed entries.
struct Ranking {
  double intact_ebb = 0;  // over the same seed
  std::vector<Run> runs;  // never empty
};

struct SweepResult {
  std::vector<Run> runs;  // all of the study, in order
  std::vector<Point> points;
  std::vector<Ranking> rankings;
};

SweepResult summarize(std::vector<Run> runs);

}  // namespace weft::sweep
