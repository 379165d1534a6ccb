#include "routing/engines/weave/tree_routing.hpp"

#include <algorithm>
#include <optional>

#include "routing/engines/common/trunk_routes.hpp"
#include "routing/engines/weave/bisection_sample.hpp"
#include "routing/engines/weave/lane_tables.hpp"
#include "routing/engines/weave/peak_relief.hpp"
#include "routing/engines/weave/rerouting.hpp"

namespace weft::algorithms::weave {
namespace {

/// Passes gain up to 0.01 of bisection bandwidth on small damaged trees and under 0.002 from a few thousand
/// hosts on, where they would take most of the time.
constexpr double pass_budget = 35e6;

/// Between which tiers, and which way, each channel runs.
ChannelKinds kinds_by_tier(const SwitchGraph& graph, const SwitchRanking& ranking) {
  ChannelKinds kinds;
  if (graph.channels().empty()) return kinds;
  const std::uint64_t bottom = std::ranges::max(ranking.depth);
  for (const Channel& channel : graph.channels()) {
    const std::uint64_t from = ranking.depth[channel.from], to = ranking.depth[channel.to];
    kinds.push_back(3 * std::min<std::uint64_t>(bottom - from, graph.switch_count()) + (from < to) +
                    (from <= to));
  }
  return kinds;
}

class TreeRouter {
 public:
  explicit TreeRouter(const Problem& problem)
      : problem_(problem),
        ranking_(problem.fabric, problem.adjacency, problem.destinations, {}),
        kinds_(kinds_by_tier(problem.graph, ranking_)),
        tables_(problem.fabric) {}

  RatedRouting route() && {
    const Loads loads = route_offset(0);
    for (const unsigned offset : IdRange<unsigned>(1, lid_offsets(problem_.destinations)))
      route_offset(offset);
    const Adjacency& adjacency = problem_.adjacency;
    route_management_up_down(adjacency, ranking_.rank, problem_.destinations.management, tables_);
    const MulticastGroup broadcast =
        broadcast_group(problem_.graph, up_down_spanning_tree(adjacency, ranking_.rank));
    return {.routing = {.tables = std::move(tables_),
                        .lanes = lane_tables(problem_, nullptr),
                        .multicast = {broadcast}},
            .hops = static_cast<double>(loads.hops()),
            .peak = loads.peak()};
  }

 private:
  Loads route_offset(unsigned offset) {
    TrunkPlanner planner(problem_.adjacency, ranking_, offset);
    Loads loads(problem_.turns, problem_.weights);
    const HostClasses classes = host_classes(problem_.destinations, offset);
    for (std::size_t i = 0; i < classes.size(); ++i) {
      const HostClass& hosts = classes[i];
      loads.add(route_along_trunks(problem_.adjacency, ranking_, hosts.groups, planner.plan(hosts.groups),
                                   tables_));
      const LoadFloor floor(loads, std::span(classes).first(i + 1), kinds_);
      if (floor.is_met(loads)) continue;
      if (!lanes_) lanes_ = LaneGraph::up_then_down(problem_.turns, ranking_.rank);
      try_passes(std::span(classes).first(i + 1), loads);
      relieve_peak(hosts.targets, floor, *lanes_, loads, tables_);
    }
    // Trunks keep the LIDs of a port apart, but only while nothing has moved.
    if (offset > 0 && lanes_) {
      loads = counted(classes);
      for (const HostClass& hosts : classes) separate_lids(hosts.targets, *lanes_, loads, tables_);
    }
    return loads;
  }

  Loads counted(std::span<const HostClass> classes) const {
    Loads loads = Loads::with_turns(problem_.turns, problem_.weights);
    for (const HostClass& hosts : classes) loads.count(tables_, hosts.targets);
    return loads;
  }

  /// Routes the last of the classes again. Passes blur the closed form, so they must gain enough to be kept.
  void try_passes(std::span<const HostClass> classes, Loads& loads) {
    const int passes = problem_.passes_for(pass_budget, 0, 6);
    if (passes == 0) return;
    const Targets& hosts = classes.back().targets;
    ForwardingTables rerouted = tables_;
    Loads rerouted_loads = counted(classes);
    reroute(hosts, {passes, closed_form_inertia}, &*lanes_, rerouted_loads, rerouted);
    BisectionSample sample(problem_.turns, problem_.weights, hosts);
    if (sample.bandwidth(rerouted) < sample.bandwidth(tables_) + BisectionSample::clear_gain) return;
    tables_ = std::move(rerouted);
    loads = std::move(rerouted_loads);
  }

  const Problem& problem_;
  SwitchRanking ranking_;
  ChannelKinds kinds_;
  ForwardingTables tables_;
  std::optional<LaneGraph> lanes_;  // a whole tree needs none
};

}  // namespace

RatedRouting route_tree(const Problem& problem) { return TreeRouter(problem).route(); }

}  // namespace weft::algorithms::weave
