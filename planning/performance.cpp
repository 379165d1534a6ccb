// Returns effective bisection bandwidth as `verify` defines it, but in Gb/s, so that designs of different and
// of mixed speeds compare, and the rates of the workloads. Routing and verifying are parallel; the few
// samples of traffic are not.
#include "planning/performance.hpp"

#include <algorithm>
#include <cmath>

#include "routing/verify/verify.hpp"
#include "support/error.hpp"
#include "topologies/failures.hpp"
#include "topologies/graph/distances.hpp"

namespace weft::plan {
namespace {

/// At least one link fails if any is meant to, and a small fabric loses no more than it has.
Fabric damaged(const Fabric& fabric, const Requirements& needs, std::uint64_t seed) {
  const Fabric fewer = with_failures(
      fabric, {.switches = std::min<std::size_t>(needs.fail_switches, fabric.graph().switch_count() - 1),
               .seed = seed});
  const std::size_t cables = fewer.graph().channels().size() / 2;
  const double links = std::ceil(needs.fail_links_percent * static_cast<double>(cables) / 100);
  return with_failures(fewer, {.links = static_cast<std::size_t>(links), .seed = seed});
}

std::vector<JobRate> run_workloads(Trials& trials, double bisection_gbps, const Requirements& needs,
                                   unsigned most_phases, const Method& method) {
  std::vector<JobRate> jobs;
  for (const Workload& workload : needs.mix()) {
    if (workload.pattern == bisection_workload) {
      jobs.push_back({workload, bisection_gbps / std::max(1e-9, trials.mean_line_gbps()), bisection_gbps});
      continue;
    }
    if (workload.pattern == all_to_all_workload && method.all_to_all) {
      jobs.emplace_back(*method.all_to_all).workload = workload;
      continue;
    }
    try {
      if (const auto rate = trials.run(workload, needs, most_phases)) jobs.push_back(*rate);
    } catch (const InputError&) {
      if (!method.is_early) throw;
    }
  }
  return jobs;
}

ByLevelUse<bool> safety_of(const Verdict& verdict) {
  return {verdict.safe_between_hosts(LevelUse::Own), verdict.safe_between_hosts(LevelUse::Connections),
          verdict.safe_between_hosts(LevelUse::Level0)};
}

Routing route_by(const Method& method, const Fabric& fabric, const Requirements& needs) {
  return route(fabric, find_engine(method.stand_in.empty() ? needs.engine : method.stand_in),
               {.lanes = needs.lanes, .forwarding = method.forwarding});
}

/// The default engine's peak load is at or near the bound, where a stand-in's may be twice that.
bool meets_bound(const Method& method, const Requirements& needs) {
  return !method.stand_in.empty() && needs.engine == default_engine;
}

Verdict verdict_on(const Fabric& fabric, const Routing& routing) {
  return verify(fabric, routing, {.bisections = 0, .bound = false});
}

}  // namespace

const JobRate* Performance::job(const Workload& workload) const {
  const auto found = std::ranges::find_if(
      jobs, [&](const JobRate& other) { return other.workload.pattern == workload.pattern; });
  return found == jobs.end() ? nullptr : &*found;
}

double mix_ceiling(const Fabric& fabric, const Requirements& needs) {
  const SwitchGraph& graph = fabric.graph();
  double line_gbps = 0;
  for (const Cable& cable : fabric.cables()) {
    if (!fabric.node(cable.a.node).is_switch() || !fabric.node(cable.b.node).is_switch())
      line_gbps = std::max(line_gbps, data_rate_gbps(cable.rate));
  }
  double capacity = 0;
  for (const Channel& channel : graph.channels()) capacity += data_rate_gbps(channel.rate);
  // Traffic within a host stays off the cables, which matters only among few hosts.
  const bool fills_machine =
      needs.groups.size() < 2 && !needs.job_hosts && graph.host_count() > most_simulated_ranks;
  const auto hops = static_cast<double>(
      fills_machine ? graphs::fewest_host_hops(graph) * graphs::connected_parts(graph).size() : 0);
  std::vector<JobRate> jobs;
  for (const Workload& workload : needs.mix()) {
    const bool is_bound = workload.pattern == all_to_all_workload && hops > 0;
    jobs.push_back({workload, 0,
                    is_bound ? std::min(line_gbps, capacity * static_cast<double>(graph.host_count()) / hops)
                             : line_gbps});
  }
  return mix_gbps(jobs);
}

QuickLook screen(const Fabric& fabric, const Requirements& needs, const Method& method) {
  constexpr unsigned bisections = 8;
  constexpr unsigned phases = 10;
  const Routing routing = route_by(method, fabric, needs);
  const Cast cast(fabric, needs);
  Trials trials(fabric, routing, cast, needs.seed, meets_bound(method, needs));
  const double gbps = estimate(trials.bisections(needs.by_rail(), needs.seed, bisections)).mean;
  const std::vector<JobRate> jobs = run_workloads(trials, gbps, needs, phases, method);
  QuickLook look{gbps, jobs.empty() ? gbps : mix_gbps(jobs)};
  for (const JobRate& job : jobs) {
    if (job.workload.pattern == all_to_all_workload) look.all_to_all = job;
  }
  return look;
}

Performance measure(const Fabric& fabric, const Requirements& needs, const Method& method) {
  constexpr unsigned most_phases = 64;
  constexpr unsigned estimating_bisections = 20;
  const bool estimated = !method.stand_in.empty();
  const Cast cast(fabric, needs);
  const auto bisect = [&](Trials& trials) {
    return estimate(
        trials.bisections(needs.by_rail(), needs.seed,
                          estimated ? std::min(needs.bisections, estimating_bisections) : needs.bisections));
  };
  const Routing routing = route_by(method, fabric, needs);
  Trials trials(fabric, routing, cast, needs.seed, meets_bound(method, needs));
  Performance found{.gbps = bisect(trials),
                    .shift_gbps = trials.worst_shift(needs.by_rail()),
                    .relayed = cast.relayed_pairs,
                    .estimated = estimated};
  found.jobs = run_workloads(trials, found.gbps.mean, needs, most_phases, method);
  found.mix_gbps = found.jobs.empty() ? found.gbps.mean : mix_gbps(found.jobs);
  if (!estimated) {
    const Verdict verdict = verdict_on(fabric, routing);
    found.lanes = verdict.lanes;
    found.max_hops = verdict.max_hops;
    found.unreachable = verdict.unreachable - std::min(verdict.unreachable, cast.relayed_pairs);
    found.deadlock_free = safety_of(verdict);
  }

  constexpr std::size_t many_adapters = 8192;
  const bool is_huge = fabric.graph().host_count() > many_adapters;
  found.failures_estimated = estimated || (is_huge && method.kept_share);
  if (is_huge && method.kept_share) {
    found.gbps_after_failures = estimate(std::array{found.gbps.mean * *method.kept_share});
    return found;
  }
  const unsigned usual_seeds = estimated || is_huge ? 1 : 3;
  std::vector<double> after;
  for (unsigned i = 0; i < (needs.seeds > 0 ? needs.seeds : usual_seeds); ++i) {
    const Fabric rest = damaged(fabric, needs, needs.seed + i);
    if (rest.cables().size() == fabric.cables().size()) {
      after.push_back(found.gbps.mean);
      continue;
    }
    const Routing again = route_by(method, rest, needs);
    const ByLevelUse<bool> safe = estimated ? ByLevelUse<bool>() : safety_of(verdict_on(rest, again));
    for (const LevelUse use : level_uses) found.deadlock_free[use] &= safe[use];
    Trials left(rest, again, cast, needs.seed);
    after.push_back(bisect(left).mean);
  }
  found.gbps_after_failures = estimate(after);
  return found;
}

}  // namespace weft::plan
