// Weave: balanced, complete tables without credit loops, for any fabric in any number of lanes.
//
// First it balances with no thought for lanes: SSSP, then sweeps that take each destination's load off and
// route it again. Routes to one destination never compete in a permutation, so leaving a destination's own
// load out of the cost is the right way to raise bisection bandwidth; later sweeps make the cost steeper, to
// lower the peak.
//
// If those routes fit the lanes, as on most fabrics, that is the result. Otherwise it starts from a routing
// that does fit (weave/starting_point.hpp) and never leaves the budget again. Rounds of two steps move it
// toward the free result: the lanes drop the turns that no route uses and take in as many of the free routes
// as they can; then each lane is frozen into an order of the channels, and a sweep routes within those
// orders. Sweeps thus search for no cycles, and run in parallel.
//
// Paths are shortest whenever a start with shortest paths is found. That search is greedy, so it can miss
// one.

#include <algorithm>
#include <array>
#include <numeric>

#include "routing/engines/common/management_routes.hpp"
#include "routing/engines/common/spread_lanes.hpp"
#include "routing/engines/engines.hpp"
#include "routing/engines/weave/lane_balancer.hpp"
#include "routing/engines/weave/starting_point.hpp"

namespace weft::weave {
namespace {

struct Sweep {
  int squarings;  // of the cost
  unsigned batch_halvings;
  bool widen_first = false;
};

constexpr std::array<Sweep, 7> free_sweeps{{{0, 0}, {0, 1}, {0, 2}, {0, 2}, {2, 2}, {2, 2}, {3, 2}}};
constexpr std::array<Sweep, 7> lane_sweeps{
    {{0, 2, true}, {0, 2}, {0, 2, true}, {0, 2, true}, {2, 2, true}, {2, 2}, {3, 2}}};

/// Runs `sweep(step, batch size, cost)` for each step, but skips to a steeper cost once the loads stand
/// still. Batches shrink because, in a large one, destinations swing between channels in step and never
/// settle.
template <class Run>
void run_sweeps(std::span<const Sweep> steps, const DestinationGroups& groups, const ChannelLoads& loads,
                Run sweep) {
  const std::size_t largest = batch_size_for(groups);
  int settled = -1;
  ChannelLoads::Counts before;
  for (const Sweep& step : steps) {
    if (step.squarings <= settled) continue;
    before = loads.routes();
    const std::size_t batch_size =
        std::max(largest >> step.batch_halvings, std::min<std::size_t>(largest, 2));
    sweep(step, batch_size, LoadCost{loads.peak(), step.squarings});
    if (loads.routes() == before) settled = step.squarings;
  }
}

ForwardingTables balance_freely(const Problem& problem) {
  ForwardingTables tables(problem.fabric);
  ChannelLoads loads(problem.graph, problem.options.weigh_by_rate);
  Balancer balancer(problem.adjacency, loads, tables);
  for (const DestinationGroups& groups : problem.destinations.host_classes) {
    balancer.route(groups);
    run_sweeps(free_sweeps, groups, loads, [&](const Sweep& /*step*/, std::size_t batch_size, LoadCost cost) {
      balancer.reroute(groups, batch_size, cost);
    });
  }
  route_management(problem.adjacency, problem.destinations.management, tables);
  return tables;
}

/// Leaves in the lanes just the turns that routes use, and returns each route's lane.
PathLevels keep_used_turns(const Problem& problem, Woven& woven) {
  for (const DestinationGroup& group : problem.destinations.management) {
    const Lid host = first_host_lid(problem.graph, group.root);
    copy_paths(host == no_lid ? problem.own_lid(group.root) : host, group, woven.tables);
  }
  for (AcyclicTurns& lane : woven.lanes) lane.clear_and_freeze();
  return assign_lanes(problem.fabric, problem.sources, woven.tables, woven.lanes).value();
}

void widen_lanes(const Problem& problem, const ForwardingTables& wanted, Woven& woven) {
  keep_used_turns(problem, woven);
  for (AcyclicTurns& lane : woven.lanes) lane.thaw();
  admit_what_fits(problem.fabric, problem.sources, wanted, woven.lanes);
  for (AcyclicTurns& lane : woven.lanes) lane.clear_and_freeze();
}

Woven balance_within_lanes(const Problem& problem, const ForwardingTables& wanted, Woven woven) {
  ChannelLoads loads(problem.graph, problem.options.weigh_by_rate);
  for (const DestinationGroups& groups : problem.destinations.host_classes) {
    add_loads(problem, groups, woven.tables, loads);
    run_sweeps(lane_sweeps, groups, loads, [&](const Sweep& step, std::size_t batch_size, LoadCost cost) {
      if (step.widen_first) widen_lanes(problem, wanted, woven);
      const LaneMasks masks(problem.adjacency, woven.lanes);
      reroute_within_lanes(problem, groups, masks, batch_size, cost, loads, woven.tables);
    });
  }
  return woven;
}

Routing finish(const Problem& problem, Woven woven) {
  std::vector<SwitchId> without_hosts;
  for (const SwitchId at : problem.graph.switches()) {
    if (problem.graph.hosts_at(at) == 0) without_hosts.push_back(at);
  }
  shorten_within_lanes(problem, without_hosts, LaneMasks(problem.adjacency, woven.lanes), woven.tables);
  PathLevels levels = keep_used_turns(problem, woven);
  return {std::move(woven.tables), std::move(levels)};
}

/// Moves as many host routes onto their wanted paths as the lanes allow.
Woven follow(const Problem& problem, const ForwardingTables& wanted, Woven woven) {
  const LaneMasks masks(problem.adjacency, woven.lanes);
  for (const DestinationGroups& groups : problem.destinations.host_classes)
    follow_within_lanes(problem, groups, masks, wanted, woven.tables);
  return woven;
}

std::uint64_t total(const ChannelLoads::Counts& loads) {
  return std::accumulate(loads.begin(), loads.end(), std::uint64_t{0});
}

/// Up*/down* leaves the most choice, so it is tried first where it is nearly shortest. In a sound tree it
/// allows every wanted route between hosts, and only those of switches change.
Woven fit_to_lanes(const Problem& problem, const ForwardingTables& wanted) {
  const ChannelLoads::Counts wanted_loads = host_loads(problem, wanted);
  const std::uint64_t shortest = total(wanted_loads);
  Woven escape = escape_start(problem, wanted);
  std::optional<Woven> with_detours;
  if (total(host_loads(problem, escape.tables)) <= shortest + shortest / 1000) {
    Woven woven = follow(problem, wanted, escape);
    if (host_loads(problem, woven.tables) == wanted_loads) return woven;
    woven = balance_within_lanes(problem, wanted, std::move(woven));
    if (total(host_loads(problem, woven.tables)) == shortest) return woven;
    with_detours = std::move(woven);
  }
  if (auto start = shortest_start(problem)) return balance_within_lanes(problem, wanted, std::move(*start));
  if (with_detours) return std::move(*with_detours);
  shape_spare_lanes(problem, escape);
  return balance_within_lanes(problem, wanted, std::move(escape));
}

}  // namespace
}  // namespace weft::weave

namespace weft {

Routing route_weave(const Fabric& fabric, const EngineOptions& options) {
  const weave::Problem problem{fabric, options};
  Routing routing{weave::balance_freely(problem), {}};
  if (auto levels = assign_lanes(fabric, problem.sources, routing.tables, options.lanes)) {
    routing.levels = std::move(*levels);
  } else {
    routing = weave::finish(problem, weave::fit_to_lanes(problem, routing.tables));
  }
  if (options.spread_lanes) spread_over_lanes(fabric, problem.sources, options.lanes, routing.levels);
  return routing;
}

}  // namespace weft
