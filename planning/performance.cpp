// Returns effective bisection bandwidth as `verify` defines it, but in Gb/s, so that designs of different and
// of mixed speeds compare: a flow gets the least, over its links, of the link's rate over the flows on it.
// Flows are drawn among the adapters of the whole fabric, so failures change the routes and not the load.
// Routing and verifying are parallel; the few bisections are not.
#include "planning/performance.hpp"

#include <algorithm>
#include <cmath>

#include "routing/verify/verify.hpp"
#include "sim/traffic/sharing.hpp"
#include "support/random.hpp"
#include "topologies/failures.hpp"
#include "topologies/machines.hpp"

namespace weft::plan {
namespace {

/// The adapters that are paired as one: each alone, or those of a host.
using Team = std::vector<Lid>;

std::vector<Team> teams_of(const Fabric& fabric, bool by_rail) {
  std::vector<Team> teams;
  for (const Machine& host : machines(fabric.draft())) {
    if (by_rail) teams.emplace_back();
    for (const Guid guid : host.adapters) {
      const NodeId id = *fabric.find_node(guid);
      for (const PortNumber port : fabric.node(id).external_ports()) {
        if (!fabric.peer({id, port})) continue;
        (by_rail ? teams.back() : teams.emplace_back()).push_back(fabric.node(id).address(port).lid);
      }
    }
  }
  return teams;
}

class Flows {
 public:
  Flows(const Fabric& fabric, const Routing& routing)
      : network_(fabric, routing), sharing_(network_.rates()) {}

  std::vector<double> bisections(std::vector<Team> teams, std::uint64_t seed, unsigned count) {
    std::mt19937_64 random(seed);
    std::vector<double> means;
    while (means.size() < count) {
      seeded_shuffle(teams, random);
      for (std::size_t i = 0; i + 1 < teams.size(); i += 2) add_flows(teams[i], teams[i + 1]);
      means.push_back(take_mean());
    }
    return means;
  }

  /// Random traffic flatters designs with few cables between any two switches; jobs on neighbouring hosts do
  /// not.
  double worst_shift(const std::vector<Team>& teams) {
    constexpr std::size_t most_shifts = 64;
    std::vector<double> means;
    for (std::size_t shift = 1; shift < teams.size(); shift += teams.size() / most_shifts + 1) {
      for (std::size_t i = 0; i < teams.size(); ++i) add_flows(teams[i], teams[(i + shift) % teams.size()]);
      means.push_back(take_mean());
    }
    return estimate(means).least;
  }

 private:
  void add_flows(const Team& from, const Team& to) {
    for (std::size_t rail = 0; rail < std::min(from.size(), to.size()); ++rail, ++wanted_) {
      const auto source = network_.fabric().find_endpoint(from[rail]);
      const auto destination = network_.fabric().find_endpoint(to[rail]);
      if (source && destination) flows_.push_back({*source, *destination});
    }
  }

  /// A flow that is lost, or whose adapter is gone, counts as 0.
  double take_mean() {
    network_.find_paths(flows_, paths_);
    sharing_.load(paths_);
    double sum = 0;
    for (std::size_t flow = 0; flow < paths_.size(); ++flow) sum += sharing_.equal_share_gbps(paths_, flow);
    flows_.clear();
    return sum / static_cast<double>(std::max<std::size_t>(1, std::exchange(wanted_, 0)));
  }

  traffic::Network network_;
  traffic::LinkSharing sharing_;
  traffic::Paths paths_;
  std::vector<traffic::Flow> flows_;
  std::size_t wanted_ = 0;
};

/// At least one link fails if any is meant to, and a small fabric loses no more than it has.
Fabric damaged(const Fabric& fabric, const Requirements& needs, std::uint64_t seed) {
  const Fabric fewer = with_failures(
      fabric, {.switches = std::min<std::size_t>(needs.fail_switches, fabric.graph().switch_count() - 1),
               .seed = seed});
  const std::size_t cables = fewer.graph().channels().size() / 2;
  const double links = std::ceil(needs.fail_links_percent * static_cast<double>(cables) / 100);
  return with_failures(fewer, {.links = static_cast<std::size_t>(links), .seed = seed});
}

}  // namespace

double screen(const Fabric& fabric, const Requirements& needs) {
  constexpr unsigned bisections = 20;
  const Routing routing = route(fabric, find_engine("sssp"));
  return estimate(
             Flows(fabric, routing).bisections(teams_of(fabric, needs.by_rail()), needs.seed, bisections))
      .mean;
}

Performance measure(const Fabric& fabric, const Requirements& needs) {
  const std::vector<Team> teams = teams_of(fabric, needs.by_rail());
  const auto measure = [&](const Fabric& subject) {
    const Routing routing = route(subject, find_engine(needs.engine), {.lanes = needs.lanes});
    const Verdict verdict = verify(subject, routing, {.bisections = 0, .bound = false});
    Flows flows(subject, routing);
    return Performance{.gbps = estimate(flows.bisections(teams, needs.seed, needs.bisections)),
                       .shift_gbps = flows.worst_shift(teams),
                       .lanes = verdict.lanes,
                       .max_hops = verdict.max_hops,
                       .unreachable = verdict.unreachable,
                       .deadlock_free = {verdict.safe_between_hosts(LevelUse::Own),
                                         verdict.safe_between_hosts(LevelUse::Connections),
                                         verdict.safe_between_hosts(LevelUse::Level0)}};
  };
  Performance whole = measure(fabric);
  constexpr std::size_t many_adapters = 8192;
  const unsigned usual_seeds = fabric.graph().host_count() > many_adapters ? 1 : 3;
  std::vector<double> after;
  for (unsigned i = 0; i < (needs.seeds > 0 ? needs.seeds : usual_seeds); ++i) {
    const Fabric rest = damaged(fabric, needs, needs.seed + i);
    const Performance left = rest.cables().size() == fabric.cables().size() ? whole : measure(rest);
    after.push_back(left.gbps.mean);
    for (const LevelUse use : level_uses) whole.deadlock_free[use] &= left.deadlock_free[use];
  }
  whole.gbps_after_failures = estimate(after);
  return whole;
}

}  // namespace weft::plan
