// The search has three passes, each slower than the last and over fewer designs. It prices every design,
// takes a quick look at those within the limits whose ceiling no cheaper one exceeds, and measures those that
// no other clearly beats, whole and damaged. The default engine would take nine tenths of a large search, so
// there the quick engine stands in for it, for all but the cheapest design on the front. Designs are judged
// in parallel, one on each thread. Screening can miss a design that gains much more from the engine than from
// the quick one.
#include "planning/search.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <numeric>

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "planning/cabling.hpp"
#include "planning/floor.hpp"
#include "support/cancellation.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/progress_timer.hpp"
#include "topologies/graph/anomalies.hpp"

namespace weft::plan {
namespace {

constexpr double clear_lead = 1.05;        // in screened bandwidth
constexpr double most_engine_gain = 1.25;  // the most that the engine is assumed to gain over the quick one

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

/// Only what is bought first counts as connected, and only leaves have room for growth.
void check_size(const Requirements& needs, Design& design) {
  const std::size_t connected =
      (design.earlier.empty() ? design.structure : design.earlier[0].structure).adapters;
  if (connected < needs.adapters(1))
    design.problems.push_back(fmt::format("it connects {} adapters of {}", connected, needs.adapters(1)));
  else if (design.structure.adapters + design.structure.free_leaf_seats < needs.adapters())
    design.problems.push_back(fmt::format("it has no ports for growth to {} adapters", needs.adapters()));
}

/// Runs `check`, and says which phase any new problems are of.
void in_phase(std::size_t index, Design& design, const std::function<void()>& check) {
  const std::size_t known = design.problems.size();
  check();
  for (std::size_t i = known; i < design.problems.size(); ++i)
    design.problems[i] += fmt::format(" in phase {}", index + 1);
}

void price(Blueprint& blueprint, const Requirements& needs, Design& design) {
  const Constraints& limits = needs.constraints;
  design.forwarding = blueprint.forwarding(needs);
  design.structure = structure_of(blueprint, blueprint.last_phase());
  at_most(design, "max_taper", limits.max_taper, design.structure.taper.value_or(0));
  for (unsigned phase = 1; phase < blueprint.last_phase(); ++phase) {
    const double taper =
        design.earlier.emplace_back(Stand{structure_of(blueprint, phase)}).structure.taper.value_or(0);
    if (design.problems.empty())
      in_phase(phase - 1, design, [&] { at_most(design, "max_taper", limits.max_taper, taper); });
  }
  if (design.family == proposal_family) {
    for (const graphs::Anomaly& anomaly : graphs::find_anomalies(blueprint.fabric(blueprint.last_phase())))
      design.notes.push_back(fmt::format("{} ({}), such as {}", anomaly.summary, anomaly.cases.size(),
                                         anomaly.cases.front().text));
    check_size(needs, design);
  }
  lay_out(blueprint);
  choose_parts(blueprint);
  std::ranges::copy(blueprint.problems, std::back_inserter(design.problems));
  std::ranges::copy(blueprint.notes, std::back_inserter(design.notes));
  const Bill& bill = design.bill.emplace(bill_of(blueprint, needs));
  at_most(design, "max_cost", limits.max_cost, bill.cost());
  at_most(design, "max_total_cost", limits.max_total_cost, bill.total_cost());
  at_most(design, "max_watts", limits.max_watts, bill.watts());
  at_most(design, "max_cable_m", limits.max_cable_m, bill.longest_cable_m());
  at_most(design, "max_racks", limits.max_racks, bill.racks());
}

void check_performance(const Performance& found, const Requirements& needs, Design& design) {
  if (found.unreachable > 0)
    design.problems.push_back(fmt::format("{} pairs of adapters have no route", found.unreachable));
  if (!found.deadlock_free.own)
    design.problems.push_back(fmt::format("the routes of {} can deadlock", needs.engine));
  const Constraints& limits = needs.constraints;
  at_least(design, "min_gbps", limits.min_gbps, found.gbps.mean);
  at_least(design, "min_gbps_after_failures", limits.min_gbps_after_failures, found.gbps_after_failures.mean);
  at_least(design, "min_shift_gbps", limits.min_shift_gbps, found.shift_gbps);
  at_least(design, "min_mix_gbps", limits.min_mix_gbps, found.mix_gbps);
  at_most(design, "max_hops", limits.max_hops, found.max_hops);
}

/// The limits hold for every phase. A design that fails once it has grown is not measured further.
void judge(const Blueprint& blueprint, const Requirements& needs, std::string_view stand_in, Design& design) {
  const auto measure_phase = [&](unsigned phase, std::optional<Performance>& found) {
    Method method{design.forwarding, stand_in, phase < blueprint.last_phase()};
    if (!stand_in.empty()) method.all_to_all = design.screened->all_to_all;
    if (found && found->gbps.mean > 0) method.kept_share = found->gbps_after_failures.mean / found->gbps.mean;
    if (!found || (found->estimated && stand_in.empty()))
      found = measure(blueprint.fabric(phase), needs, method);
    if (!found->estimated) check_performance(*found, needs, design);
  };
  measure_phase(blueprint.last_phase(), design.performance);
  for (std::size_t i = 0; i < design.earlier.size() && design.problems.empty() && stand_in.empty(); ++i)
    in_phase(i, design, [&] { measure_phase(i + 1, design.earlier[i].performance); });
}

/// Estimates serve only to browse: no limit and no proposal is judged by them, and a small search needs none.
bool may_estimate(const std::vector<Design>& designs, const Requirements& needs) {
  constexpr std::size_t few_adapters = 1024;
  const Constraints& limits = needs.constraints;
  const auto rules_out = [](const Design& design) { return design.family == proposal_family; };
  const auto is_large = [](const Design& design) { return design.structure.adapters > few_adapters; };
  // The slowest flow of a phase depends on the very routes, which the quick engines do not share.
  const auto is_sensitive = [](const Workload& workload) {
    return workload.pattern != bisection_workload && workload.pattern != all_to_all_workload;
  };
  const bool is_static = std::ranges::count(designs, ForwardingMode::Static, &Design::forwarding) > 0;
  return needs.engine == default_engine && !(is_static && std::ranges::any_of(needs.mix(), is_sensitive)) &&
         !limits.min_gbps && !limits.min_gbps_after_failures && !limits.min_shift_gbps &&
         !limits.min_mix_gbps && !limits.max_hops && std::ranges::none_of(designs, rules_out) &&
         std::ranges::any_of(designs, is_large);
}

void note_routing(const Requirements& needs, Design& design) {
  const Performance& found = *design.performance;
  if (found.deadlock_free.own && (!found.deadlock_free.connections || !found.deadlock_free.level0)) {
    design.notes.push_back(fmt::format("the routes of {} are deadlock-free {}", needs.engine,
                                       to_string(all_or_none(found.deadlock_free))));
  }
  if (found.relayed > 0)
    design.notes.emplace_back(
        "no route joins its planes; traffic between them must change rails inside a host, which counts as "
        "free");
}

void check_screened(const Requirements& needs, Design& design) {
  const Constraints& limits = needs.constraints;
  const auto check = [&](std::string_view name, std::optional<double> limit, double gbps) {
    if (gbps * most_engine_gain < limit.value_or(0)) at_least(design, name, limit, gbps);
  };
  check("min_gbps", limits.min_gbps, design.screened->gbps);
  check("min_gbps_after_failures", limits.min_gbps_after_failures, design.screened->gbps);
}

/// No worse in cost, power, the mix and the mix after failures, and better in one: in a bandwidth, by more
/// than the confidence intervals of the bisections. False unless both are routed.
bool dominates(const Design& a, const Design& b) {
  if (!a.performance || !b.performance) return false;
  const auto burdens = [](const Design& design) {
    return std::array{design.bill->total_cost(), design.bill->watts(), -design.performance->mix_gbps,
                      -design.performance->mix_after_failures()};
  };
  const auto doubt = [](const Design& design) {
    const Estimate& gbps = design.performance->gbps;
    return gbps.mean > 0 ? design.performance->mix_gbps * gbps.margin.value_or(0) / gbps.mean : 0;
  };
  const auto ours = burdens(a);
  const auto theirs = burdens(b);
  const double noise = doubt(a) + doubt(b);
  const bool better = ours[0] < theirs[0] || ours[1] < theirs[1] || ours[2] + noise < theirs[2] ||
                      ours[3] + noise < theirs[3];
  return better && std::ranges::equal(ours, theirs, std::less_equal{});
}

/// By what is known of `a`, and a quick look at `b` or else its ceiling.
bool clearly_beats(const Design& a, const Design& b) {
  if (!a.screened || !b.mix_ceiling || &a == &b) return false;
  return (a.performance ? a.performance->mix_gbps : a.screened->mix_gbps) >
             clear_lead * (b.screened ? b.screened->mix_gbps : *b.mix_ceiling) &&
         a.bill->total_cost() <= b.bill->total_cost() && a.bill->watts() <= b.bill->watts();
}

/// Of the designs within the limits that beat this one, that with most bandwidth.
const Design* best_rival(const std::vector<Design>& designs, const Design& design,
                         bool (*beats)(const Design&, const Design&)) {
  const auto merit = [](const Design& rival) {
    return std::pair(rival.performance ? rival.performance->mix_gbps : 0,
                     rival.screened ? rival.screened->mix_gbps : 0);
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
  stop_if_cancelled();
}

void rank(std::vector<Design>& designs) {
  for (Design& design : designs) {
    design.standing = design.problems.empty() ? Standing::Front : Standing::Rejected;
    design.beaten_by.clear();
    if (!design.problems.empty()) continue;
    if (const Design* rival = best_rival(designs, design, design.performance ? dominates : clearly_beats)) {
      design.standing = design.performance ? Standing::Dominated : Standing::Screened;
      design.beaten_by = rival->id;
    }
  }
}

std::string weakest_workload(const std::vector<Design>& designs, const Design& design) {
  std::string weakest;
  double least_share = 1 / clear_lead;
  for (const JobRate& job : design.performance->jobs) {
    for (const Design& rival : designs) {
      const JobRate* other =
          rival.standing == Standing::Front ? rival.performance->job(job.workload) : nullptr;
      if (!other || job.gbps >= least_share * other->gbps) continue;
      least_share = job.gbps / other->gbps;
      weakest = fmt::format("{:.0f}% of {}", 100 * (1 - least_share), job.workload.pattern);
    }
  }
  return weakest;
}

class Search {
 public:
  Search(const std::vector<Candidate>& candidates, const Requirements& needs, Effort effort,
         std::vector<Design>& designs)
      : candidates_(candidates), needs_(needs), effort_(effort), designs_(designs), routed_(designs.size()) {}

  void run() {
    std::vector<std::size_t> all(designs_.size());
    std::iota(all.begin(), all.end(), 0);
    in_turns(all, "priced", [&](std::size_t i, const Design* twin) { price_design(i, twin); });
    std::ranges::stable_sort(by_cost_ = all, {}, [&](std::size_t i) {
      return designs_[i].bill ? designs_[i].bill->total_cost() : 0;
    });
    estimating_ = effort_ == Effort::Quick && may_estimate(designs_, needs_);
    // A design that turns out to miss a limit, or to be slower than it looked, may bring others back.
    while (screen_some() || route_contenders() || confirm_cheapest()) {
    }
    for (Design& design : designs_) {
      if (design.performance) note_routing(needs_, design);
      if (design.standing == Standing::Front) design.gives_up = weakest_workload(designs_, design);
    }
  }

 private:
  /// Of candidates that share a network, the first goes before the others, and is their `twin`.
  void in_turns(const std::vector<std::size_t>& chosen, std::string_view verb,
                const std::function<void(std::size_t, const Design*)>& work) {
    std::map<std::string, std::size_t> first_with;
    std::array<std::vector<std::size_t>, 2> turns;
    for (const std::size_t i : chosen)
      turns.at(candidates_[i].network.empty() || first_with.emplace(candidates_[i].network, i).second ? 0 : 1)
          .push_back(i);
    for_each(turns[0], designs_, verb, [&](std::size_t i) { work(i, nullptr); });
    for_each(turns[1], designs_, verb,
             [&](std::size_t i) { work(i, &designs_[first_with.at(candidates_[i].network)]); });
  }

  void price_design(std::size_t i, const Design* twin) {
    Design& design = designs_[i];
    Blueprint blueprint = candidates_[i].build();
    price(blueprint, needs_, design);
    if (!design.problems.empty() || effort_ == Effort::Exhaustive || design.family == proposal_family) return;
    design.mix_ceiling = twin && twin->mix_ceiling
                             ? *twin->mix_ceiling
                             : mix_ceiling(blueprint.fabric(blueprint.last_phase()), needs_);
  }

  /// Takes a quick look at the cheapest few that might still be worth it. False if there are none left.
  bool screen_some() {
    constexpr std::size_t batch =
        8;  // a larger one suits more cores, but its members cannot rule each other out
    std::vector<std::size_t> chosen;
    for (const std::size_t i : by_cost_) {
      const Design& design = designs_[i];
      if (chosen.size() < batch && design.mix_ceiling && !design.screened && design.problems.empty() &&
          !best_rival(designs_, design, clearly_beats))
        chosen.push_back(i);
    }
    in_turns(chosen, "screened", [&](std::size_t i, const Design* twin) {
      Design& design = designs_[i];
      if (twin) design.screened = twin->screened;
      if (!design.screened) {
        const Blueprint blueprint = candidates_[i].build();
        design.screened = screen(blueprint.fabric(blueprint.last_phase()), needs_,
                                 {design.forwarding, stand_in_engine(candidates_[i].is_tree)});
      }
      check_screened(needs_, design);
    });
    return !chosen.empty();
  }

  /// False if there are none left.
  bool route_contenders() {
    std::vector<std::size_t> chosen;
    for (std::size_t i = 0; i < designs_.size(); ++i) {
      const Design& design = designs_[i];
      const bool offered = design.family == proposal_family;
      if (routed_[i] ||
          !(offered || (design.problems.empty() && !best_rival(designs_, design, clearly_beats))))
        continue;
      routed_[i] = true;
      chosen.push_back(i);
    }
    in_turns(chosen, "routed", [&](std::size_t i, const Design* twin) {
      const bool copies = twin && twin->performance;
      if (copies)
        std::tie(designs_[i].performance, designs_[i].earlier) = std::pair(twin->performance, twin->earlier);
      judge(candidates_[i].build(), needs_, estimating_ ? stand_in_engine(candidates_[i].is_tree) : "",
            designs_[i]);
    });
    return !chosen.empty();
  }

  /// Ranks the designs. False if the cheapest on the front has been routed with the engine already.
  bool confirm_cheapest() {
    rank(designs_);
    const auto cheapest = std::ranges::min_element(designs_, {}, [](const Design& design) {
      return design.standing == Standing::Front ? design.bill->total_cost() : HUGE_VAL;
    });
    const std::size_t i = cheapest - designs_.begin();
    if (cheapest->standing != Standing::Front || !cheapest->performance->estimated) return false;
    for_each({i}, designs_, "routed",
             [&](std::size_t) { judge(candidates_[i].build(), needs_, "", designs_[i]); });
    return true;
  }

  const std::vector<Candidate>& candidates_;
  const Requirements& needs_;
  Effort effort_;
  bool estimating_ = false;
  std::vector<Design>& designs_;
  std::vector<std::size_t> by_cost_;
  std::vector<bool> routed_;
};

}  // namespace

std::string Design::switch_text() const {
  return forwarding == ForwardingMode::Static ? model : fmt::format("{} ({})", model, to_string(forwarding));
}

std::string Design::remark() const {
  if (standing == Standing::Front) return gives_up.empty() ? "" : "gives up " + gives_up;
  return beaten_by.empty() ? fmt::format("{}", fmt::join(problems, "; ")) : "beaten by " + beaten_by;
}

std::vector<Design> name_designs(const std::vector<Candidate>& candidates) {
  std::vector<Design> designs;
  designs.reserve(candidates.size());
  std::map<std::string, unsigned> counts;
  for (const Candidate& candidate : candidates) {
    designs.push_back({fmt::format("{}-{}", candidate.family, ++counts[candidate.family]), candidate.family,
                       candidate.shape, candidate.model, candidate.catalogue});
  }
  return designs;
}

void search(const std::vector<Candidate>& candidates, const Requirements& needs, Effort effort,
            std::vector<Design>& designs) {
  Search(candidates, needs, effort, designs).run();
}

}  // namespace weft::plan
