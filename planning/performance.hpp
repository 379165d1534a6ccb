// Routes a design and loads it, whole and after failures.
#pragma once

#include "planning/traffic_trials.hpp"
#include "routing/verify/deadlock_freedom.hpp"
#include "support/statistics.hpp"

namespace weft::plan {

/// Bandwidths are Gb/s for each adapter that sends. In a bisection, half send and half receive.
struct Performance {
  Estimate gbps;                 // over the bisections
  Estimate gbps_after_failures;  // over the seeds; an adapter that is cut off counts as 0
  bool failures_estimated = false;
  double shift_gbps = 0;  // when each sends to the one a fixed number of places on; the worst number tried
  std::vector<JobRate> jobs;
  double mix_gbps = 0;  // of the jobs, or of the bisections if none needs the fabric
  std::uint64_t relayed =
      0;  // ordered pairs of adapters in different planes, which only a host's inner network joins
  bool estimated = false;  // by a stand-in for the engine, so that the rest is unknown
  unsigned lanes = 0;
  unsigned max_hops = 0;           // cables between switches
  std::uint64_t unreachable = 0;   // ordered pairs of adapters, but for the relayed
  ByLevelUse<bool> deadlock_free;  // between hosts; whole, and after each seed's failures

  /// Null if it did not run.
  const JobRate* job(const Workload& workload) const;
  /// The mix, less the share that bisections lose.
  double mix_after_failures() const {
    return gbps.mean > 0 ? mix_gbps * gbps_after_failures.mean / gbps.mean : 0;
  }
};

struct QuickLook {
  double gbps = 0;
  double mix_gbps = 0;
  std::optional<JobRate> all_to_all;  // which needs no samples, and so holds for an estimate too
};

/// Quick, and what the default engine starts from.
constexpr std::string_view stand_in_engine(bool is_tree) { return is_tree ? "ftree" : "sssp"; }

struct Method {
  ForwardingMode forwarding = ForwardingMode::Static;
  std::string_view stand_in;  // an engine to estimate with, whose routes are not verified
  bool is_early =
      false;  // the machine is still to grow, so leave out the workloads that do not suit its size
  std::optional<JobRate> all_to_all;  // under the stand-in, if that is known
  std::optional<double>
      kept_share;  // an estimate of the bandwidth that failures leave, to use for a very large fabric
};

/// A mix that no routing exceeds: every workload at line rate, but an all-to-all of the whole machine at what
/// all cables together carry over shortest paths.
double mix_ceiling(const Fabric& fabric, const Requirements& needs);

/// From few samples, under the stand-in.
QuickLook screen(const Fabric& fabric, const Requirements& needs, const Method& method);

/// Throws JobFailure if the engine cannot route the fabric, whole or damaged.
Performance measure(const Fabric& fabric, const Requirements& needs, const Method& method = {});

}  // namespace weft::plan
