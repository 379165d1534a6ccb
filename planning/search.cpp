// The search has three passes, each slower than the last and over fewer designs. It prices every design,
// screens those within the limits under SSSP, and routes those that no other clearly beats with the chosen
// engine, whole and damaged. Designs are judged in parallel, one on each thread. Screening can miss a design
// whose bandwidth gains much more from the engine, or loses much less to failures, than that of the one that
// beats it.
#include "planning/search.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <numeric>

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "support/error.hpp"
#include "support/log.hpp"
#include "support/progress_timer.hpp"
#include "topologies/graph/summary.hpp"
#include "topologies/graph/tiers.hpp"

namespace weft::plan {
namespace {

constexpr double clear_lead = 1.05;        // in screened bandwidth
constexpr double most_engine_gain = 1.25;  // the most that the engine is assumed to gain over SSSP

Structure structure_of(const Fabric& fabric, const graphs::FabricSummary& summary) {
  const graphs::FabricCounts& counts = summary.counts;
  Structure structure{.hosts = counts.machines,
                      .adapters = counts.hosts,
                      .switches = counts.switches,
                      .switches_by_level = summary.switches_by_tier,
                      .switch_cables = counts.switch_cables,
                      .free_ports = counts.free_switch_ports,
                      .taper = summary.oversubscription};
  const IdVector<SwitchId, unsigned> levels = graphs::switch_tiers(fabric);
  for (const Channel& channel : fabric.graph().channels())
    structure.leaf_cables +=
        channel.from < channel.to && std::min(levels[channel.from], levels[channel.to]) == 0 ? 1 : 0;
  return structure;
}

void at_most(Design& design, std::string_view name, std::optional<double> limit, double value) {
  constexpr double rounding_slack = 1 + 1e-12;
  if (limit && value > *limit * rounding_slack)
    design.problems.push_back(
        fmt::format("{} is {:.10g}, and it needs {:.10g}", name, *limit, std::round(value * 100) / 100));
}

void at_least(Design& design, std::string_view name, std::optional<double> limit, double value) {
  if (limit && value < *limit)
    design.problems.push_back(fmt::format("{} is {:.10g}, and it gives {:.1f}", name, *limit, value));
}

/// Only what is bought now counts as connected, and only leaves have room for growth.
void check_size(const Blueprint& proposal, const Requirements& needs, Design& design) {
  const Fabric& fabric = proposal.fabric;
  const std::size_t connected =
      std::ranges::count_if(fabric.graph().endpoints(), [&](const Endpoint& endpoint) {
        return endpoint.is_host() && proposal.cables[*fabric.cable_at(endpoint.port)].work != Work::Growth;
      });
  std::size_t places = design.structure.adapters;
  const IdVector<SwitchId, unsigned> levels = graphs::switch_tiers(fabric);
  for (const SwitchId id : levels.ids()) {
    for (const PortNumber port : fabric.node(id).external_ports())
      places += levels[id] == 0 && !fabric.cable_at({fabric.graph().node_of(id), port}) ? 1 : 0;
  }
  const std::size_t wanted = std::size_t{needs.hosts} * needs.adapters_per_host;
  if (connected < wanted)
    design.problems.push_back(fmt::format("it connects {} adapters of {}", connected, wanted));
  else if (places < needs.grown_adapters())
    design.problems.push_back(
        fmt::format("it has no ports for growth to {} adapters", needs.grown_adapters()));
}

void price(const Blueprint& blueprint, const Requirements& needs, const Catalogue& catalogue,
           Design& design) {
  const graphs::FabricSummary summary = graphs::summarize(blueprint.fabric);
  const Structure& structure = design.structure = structure_of(blueprint.fabric, summary);
  if (design.family == proposal_family) {
    for (const graphs::Anomaly& anomaly : summary.anomalies)
      design.notes.push_back(fmt::format("{} ({}), such as {}", anomaly.summary, anomaly.cases.size(),
                                         anomaly.cases.front().text));
    check_size(blueprint, needs, design);
  }
  const Constraints& limits = needs.constraints;
  at_most(design, "max_taper", limits.max_taper, structure.taper.value_or(0));
  const Bill& bill = design.bill.emplace(cost(blueprint, catalogue, needs.racks).bill);
  at_most(design, "max_cost", limits.max_cost, bill.cost);
  at_most(design, "max_watts", limits.max_watts, bill.watts);
  at_most(design, "max_cable_m", limits.max_cable_m, bill.longest_cable_m);
  at_most(design, "max_racks", limits.max_racks, bill.racks);
}

void judge(const Fabric& fabric, const Requirements& needs, Design& design) {
  const Performance& found = design.performance.emplace(measure(fabric, needs));
  if (found.unreachable > 0)
    design.problems.push_back(fmt::format("{} pairs of adapters have no route", found.unreachable));
  if (!found.deadlock_free.own) {
    design.problems.push_back(fmt::format("the routes of {} can deadlock", needs.engine));
  } else if (!found.deadlock_free.connections || !found.deadlock_free.level0) {
    design.notes.push_back(fmt::format("the routes of {} are deadlock-free {}", needs.engine,
                                       to_string(all_or_none(found.deadlock_free))));
  }
  at_least(design, "min_gbps", needs.constraints.min_gbps, found.gbps.mean);
  at_least(design, "min_gbps_after_failures", needs.constraints.min_gbps_after_failures,
           found.gbps_after_failures.mean);
  at_least(design, "min_shift_gbps", needs.constraints.min_shift_gbps, found.shift_gbps);
  at_most(design, "max_hops", needs.constraints.max_hops, found.max_hops);
}

void screen_design(const Fabric& fabric, const Requirements& needs, Design& design) {
  const double gbps = design.screened_gbps.emplace(screen(fabric, needs));
  const Constraints& limits = needs.constraints;
  if (gbps * most_engine_gain < limits.min_gbps.value_or(0))
    at_least(design, "min_gbps", limits.min_gbps, gbps);
  if (gbps * most_engine_gain < limits.min_gbps_after_failures.value_or(0))
    at_least(design, "min_gbps_after_failures", limits.min_gbps_after_failures, gbps);
}

/// No worse in cost, power, bandwidth and bandwidth after failures, and better in one: in a bandwidth, by
/// more than the confidence intervals. False unless both are routed.
bool dominates(const Design& a, const Design& b) {
  if (!a.performance || !b.performance) return false;
  const auto burdens = [](const Design& design) {
    return std::array{design.bill->cost, design.bill->watts, -design.performance->gbps.mean,
                      -design.performance->gbps_after_failures.mean};
  };
  const auto above = [](const Estimate& x, const Estimate& y) {
    return x.mean - x.margin.value_or(0) > y.mean + y.margin.value_or(0);
  };
  const bool better = a.bill->cost < b.bill->cost || a.bill->watts < b.bill->watts ||
                      above(a.performance->gbps, b.performance->gbps) ||
                      above(a.performance->gbps_after_failures, b.performance->gbps_after_failures);
  return better && std::ranges::equal(burdens(a), burdens(b), std::less_equal{});
}

bool clearly_beats(const Design& a, const Design& b) {
  return a.screened_gbps && b.screened_gbps && *a.screened_gbps > clear_lead * *b.screened_gbps &&
         a.bill->cost <= b.bill->cost && a.bill->watts <= b.bill->watts;
}

/// Of the designs within the limits that beat this one, that with most bandwidth.
const Design* best_rival(const std::vector<Design>& designs, const Design& design,
                         bool (*beats)(const Design&, const Design&)) {
  const auto merit = [](const Design& rival) {
    return std::pair(rival.performance ? rival.performance->gbps.mean : 0, rival.screened_gbps.value_or(0));
  };
  const Design* best = nullptr;
  for (const Design& rival : designs) {
    if (rival.problems.empty() && beats(rival, design) && (!best || merit(rival) > merit(*best)))
      best = &rival;
  }
  return best;
}

/// Does `work` for each of the designs in `chosen`. A JobFailure becomes that design's problem.
void for_each(const std::vector<std::size_t>& chosen, std::vector<Design>& designs, std::string_view verb,
              const std::function<void(std::size_t)>& work) {
  ProgressTimer progress_timer;
  std::mutex reporting;
  std::size_t done = 0;
  const auto one = [&](std::size_t at) {
    Design& design = designs[chosen[at]];
    try {
      tbb::this_task_arena::isolate([&] { work(chosen[at]); });
    } catch (const JobFailure& failure) {
      design.problems.emplace_back(failure.what());
    }
    const std::lock_guard lock(reporting);
    ++done;
    if (progress_timer.is_due()) progress(fmt::format("{} {} of {} designs", verb, done, chosen.size()));
  };
  tbb::parallel_for(std::size_t{0}, chosen.size(), one, tbb::simple_partitioner());
}

void rank(std::vector<Design>& designs) {
  for (Design& design : designs) {
    design.standing = design.problems.empty() ? Standing::Front : Standing::Rejected;
    if (!design.problems.empty()) continue;
    if (const Design* rival = best_rival(designs, design, design.performance ? dominates : clearly_beats)) {
      design.standing = design.performance ? Standing::Dominated : Standing::Screened;
      design.beaten_by = rival->id;
    }
  }
}

}  // namespace

std::string Design::why_not_on_front() const {
  return beaten_by.empty() ? fmt::format("{}", fmt::join(problems, "; ")) : "beaten by " + beaten_by;
}

std::vector<Design> name_designs(const std::vector<Candidate>& candidates) {
  std::vector<Design> designs;
  designs.reserve(candidates.size());
  std::map<std::string, unsigned> counts;
  for (const Candidate& candidate : candidates) {
    designs.push_back({fmt::format("{}-{}", candidate.family, ++counts[candidate.family]), candidate.family,
                       candidate.shape, candidate.model});
  }
  return designs;
}

void search(const std::vector<Candidate>& candidates, const Requirements& needs, const Catalogue& catalogue,
            bool exhaustive, std::vector<Design>& designs) {
  std::vector<std::size_t> chosen(designs.size());
  std::iota(chosen.begin(), chosen.end(), 0);
  for_each(chosen, designs, "priced", [&](std::size_t i) {
    const Blueprint blueprint = candidates[i].build();
    price(blueprint, needs, catalogue, designs[i]);
    if (designs[i].problems.empty() && !exhaustive && designs[i].family != proposal_family)
      screen_design(blueprint.fabric, needs, designs[i]);
  });

  // A design that turns out to miss a limit beats nothing, which may bring others back.
  for (std::vector<bool> tried(designs.size()); !chosen.empty();) {
    chosen.clear();
    for (std::size_t i = 0; i < designs.size(); ++i) {
      const Design& design = designs[i];
      const bool wanted = design.problems.empty() && !best_rival(designs, design, clearly_beats);
      if (tried[i] || (!wanted && design.family != proposal_family)) continue;
      tried[i] = true;
      chosen.push_back(i);
    }
    for_each(chosen, designs, "routed",
             [&](std::size_t i) { judge(candidates[i].build().fabric, needs, designs[i]); });
  }
  rank(designs);
}

}  // namespace weft::plan
