#include "routing/engines/weave/graph_routing.hpp"

#include <optional>

#include "routing/engines/common/balancer.hpp"
#include "routing/engines/common/dimension_order.hpp"
#include "routing/engines/common/management_routes.hpp"
#include "routing/engines/weave/bisection_sample.hpp"
#include "routing/engines/weave/lane_fitting.hpp"
#include "routing/engines/weave/lane_tables.hpp"
#include "routing/engines/weave/peak_relief.hpp"
#include "routing/engines/weave/rerouting.hpp"

namespace weft::algorithms::weave {
namespace {

/// The work that passes may take, about a second's worth. Within lanes a pass costs two or three times as
/// much.
constexpr double free_pass_budget = 300e6;
constexpr double bound_pass_budget = 100e6;
/// Past this stretch, a start from up/down routes may be better.
constexpr double tolerated_stretch = 1.02;
/// With this many lanes it seldom is in a grid, and is tried only where that is quick.
constexpr unsigned ample_lanes = 4;
constexpr double quick_pass = 3e6;
/// How far a further LID may raise its peak load to stay off the paths of the lower ones.
constexpr float peak_for_other_paths = 1.1F;

class GraphRouter {
 public:
  GraphRouter(const Problem& problem, unsigned budget)
      : problem_(problem),
        turns_(problem.turns),
        budget_(budget),
        grid_(graphs::grid_coordinates(problem.fabric)),
        kinds_(grid_ ? channel_dimensions(problem.adjacency, *grid_) : ChannelKinds()),
        inertia_(grid_ ? closed_form_inertia : least_inertia),
        destinations_(in_locality_order(problem.destinations, problem.adjacency)),
        classes_(host_classes(destinations_, 0)),
        hosts_(problem.hosts()),
        targets_(problem.hostless_switches()) {
    targets_.insert(targets_.begin(), hosts_.begin(), hosts_.end());
  }

  RatedRouting route() && { return finish(route_base_lids()); }

  RatedRouting route_from(ForwardingTables start) && {
    Loads loads = counted(start);
    SafeRoutes routes = keep_most_routes(problem_, budget_, targets_, std::move(start), loads);
    improve(classes_, false, routes, loads);
    return finish({std::move(routes), std::move(loads)});
  }

 private:
  struct Candidate {
    SafeRoutes routes;
    Loads loads;
  };

  RatedRouting finish(Candidate&& candidate) {
    auto& [routes, loads] = candidate;
    for (const unsigned offset : IdRange<unsigned>(1, lid_offsets(destinations_)))
      route_offset(offset, routes);
    problem_.copy_management_routes(routes.tables);
    if (routes.rerouted) use_fewer_lanes(turns_, targets_, routes);
    return {{.tables = std::move(routes.tables),
             .lanes = lane_tables(problem_, &routes.lanes),
             .multicast = {broadcast_group(problem_.graph, routes.tree.cables())}},
            routes.lanes.lanes_used(),
            static_cast<double>(loads.hops()),
            loads.peak()};
  }

  Loads no_loads() const { return Loads::with_turns(turns_, problem_.weights); }

  Loads counted(const ForwardingTables& tables) const {
    Loads loads = no_loads();
    loads.count(tables, hosts_);
    return loads;
  }

  /// Shortest, balanced routes, with no thought for lanes. Passes would only blur dimension order.
  ForwardingTables wanted_routes(Loads& loads) const {
    ForwardingTables tables(problem_.fabric);
    ChannelLoads first_pass(problem_.graph, !problem_.options.ignore_rates);
    Balancer balancer(problem_.adjacency, first_pass, tables);
    for (const HostClass& hosts : classes_) {
      if (grid_) {
        route_by_dimension(problem_.adjacency, *grid_, HalfWay::ByHost, hosts.groups, tables);
      } else {
        balancer.route(hosts.groups);
      }
      loads.count(tables, hosts.targets);
      if (!grid_)
        reroute(hosts.targets, {problem_.passes_for(free_pass_budget, 2, 6)}, nullptr, loads, tables);
    }
    if (grid_) {
      route_by_dimension(problem_.adjacency, *grid_, HalfWay::ByHost, destinations_.management, tables);
    } else {
      route_management(problem_.adjacency, destinations_.management, tables);
    }
    return tables;
  }

  Candidate route_base_lids() const {
    Loads loads = no_loads();
    ForwardingTables wanted = wanted_routes(loads);
    const auto shortest = static_cast<double>(loads.hops());
    const auto most_hops = static_cast<std::uint64_t>(tolerated_stretch * shortest);
    Candidate kept{keep_most_routes(problem_, budget_, targets_, std::move(wanted), loads), std::move(loads)};
    // Outside grids, a start that has many detours is always the worse one.
    if (!grid_ && kept.loads.hops() > most_hops) return from_up_down(std::move(kept.routes.tables));
    // Routes that have been rerouted, and have hardly changed since, gain little from more.
    const bool rerouted = !grid_ && static_cast<double>(kept.loads.hops()) < 1.001 * shortest;
    const bool is_quick = problem_.pass_work() < quick_pass;
    improve(classes_, !rerouted || (kept.routes.rerouted && is_quick), kept.routes, kept.loads);
    if (kept.loads.hops() <= most_hops || (budget_ >= ample_lanes && !is_quick)) return kept;
    Candidate fresh = from_up_down(kept.routes.tables);
    BisectionSample sample(turns_, problem_.weights, hosts_);
    return std::move(sample.bandwidth(fresh.routes.tables) > sample.bandwidth(kept.routes.tables) ? fresh
                                                                                                  : kept);
  }

  Candidate from_up_down(ForwardingTables tables) const {
    Loads loads = counted(tables);
    SafeRoutes routes = start_up_then_down(problem_, budget_, targets_, std::move(tables), loads);
    improve(classes_, true, routes, loads);
    return {std::move(routes), std::move(loads)};
  }

  /// Each LID starts with the routes that the next host on its switch has one LID lower. That is as balanced,
  /// and needs no new turn.
  void route_offset(unsigned offset, SafeRoutes& routes) {
    const HostClasses classes = host_classes(destinations_, offset);
    Loads loads = no_loads();
    for (const HostClass& hosts : classes) {
      for (const DestinationGroup& group : hosts.groups) copy_from_lower_lids(group, routes.tables);
      targets_.insert(targets_.end(), hosts.targets.begin(), hosts.targets.end());
      loads.count(routes.tables, hosts.targets);
    }
    improve(classes, true, routes, loads);
    LoadFloor allowed(loads, classes, kinds_);
    allowed.anywhere = allowed.elsewhere = peak_for_other_paths * loads.peak();
    routes.lanes.allow_new_lanes(true);
    for (const HostClass& hosts : classes) separate_lids(hosts.targets, routes.lanes, loads, routes.tables);
    routes.lanes.allow_new_lanes(false);
    for (const HostClass& hosts : classes)
      relieve_peak(hosts.targets, allowed, routes.lanes, loads, routes.tables);
  }

  /// `loads` counts the routes to all classes, before and after.
  void improve(const HostClasses& classes, bool with_passes, SafeRoutes& routes, Loads& loads) const {
    if (classes.size() > 1) loads = no_loads();
    for (std::size_t i = 0; i < classes.size(); ++i) {
      const Targets& hosts = classes[i].targets;
      if (classes.size() > 1) loads.count(routes.tables, hosts);
      const auto floor = [&] { return LoadFloor(loads, std::span(classes).first(i + 1), kinds_); };
      routes.lanes.allow_new_lanes(true);
      for (int round = problem_.passes_for(bound_pass_budget, 2, 8) / 2; with_passes && round > 0; --round) {
        if (!routes.rerouted && floor().is_met(loads)) break;
        if (routes.rerouted) drop_unused_dependencies(turns_, targets_, routes);
        if (reroute(hosts, {2, inertia_}, &routes.lanes, loads, routes.tables)) break;
      }
      routes.lanes.allow_new_lanes(false);
      relieve_peak(hosts, floor(), routes.lanes, loads, routes.tables);
    }
  }

  const Problem& problem_;
  const Turns& turns_;
  unsigned budget_;
  std::optional<graphs::Coordinates> grid_;
  ChannelKinds kinds_;
  float inertia_;
  Destinations destinations_;
  HostClasses classes_;  // at offset 0
  Targets hosts_;
  Targets targets_;  // all that have routes of their own so far
};

}  // namespace

RatedRouting route_graph(const Problem& problem, unsigned budget) {
  return GraphRouter(problem, budget).route();
}

RatedRouting route_graph_from(const Problem& problem, unsigned budget, ForwardingTables start) {
  return GraphRouter(problem, budget).route_from(std::move(start));
}

}  // namespace weft::algorithms::weave
