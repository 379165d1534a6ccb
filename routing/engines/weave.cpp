// Weave: balanced, complete tables for any fabric, free of credit loops whatever service levels the hosts
// use, and with a tree for multicast.
//
// A fat tree starts from destination-mod-k and needs one lane (weave/tree_routing.hpp). Any other fabric
// starts from dimension order if it is a grid, or else from SSSP (weave/graph_routing.hpp). There a packet's
// lane follows from the ports by which it enters and leaves a switch, so only runs of three channels make
// dependencies, and few routes must give way to keep those free of cycles (weave/lane_fitting.hpp).
//
// Both then improve the start in two ways. Passes route each destination again, to raise bisection bandwidth
// (weave/rerouting.hpp), and single entries move off the hottest channels, to lower the peak load
// (weave/peak_relief.hpp). A closed form that already has the least possible peak is left as it is.
//
// All searches are greedy. Work runs in parallel batches whose size depends on the fabric alone.

#include <optional>

#include "routing/engines/common/dimension_order.hpp"
#include "routing/engines/common/switch_ranking.hpp"
#include "routing/engines/engines.hpp"
#include "routing/engines/weave/bisection_sample.hpp"
#include "routing/engines/weave/graph_routing.hpp"
#include "routing/engines/weave/slow_cables.hpp"
#include "routing/engines/weave/tree_routing.hpp"
#include "support/error.hpp"
#include "topologies/failures.hpp"
#include "topologies/graph/distances.hpp"

namespace weft::algorithms::weave {
namespace {

/// Up to this stretch, a tree keeps its up/down routes without a try of the general search.
constexpr double tree_stretch = 1.001;
/// Up to this work for a pass, routing a fabric again takes a few milliseconds.
constexpr double small_fabric = 500'000;
constexpr double clear_gain = BisectionSample::clear_gain;

/// The best of several routings of one fabric.
class Contest {
 public:
  Contest(const Problem& problem, RatedRouting first)
      : best(std::move(first)), sample_(problem.turns, problem.weights, problem.hosts()) {}

  double gain_of(const ForwardingTables& tables) {
    if (!bandwidth_) bandwidth_ = sample_.bandwidth(best.routing.tables);
    return sample_.bandwidth(tables) - *bandwidth_;
  }

  /// Takes the rival if its bisection bandwidth is higher by `margin`.
  void enter(RatedRouting rival, double margin) {
    const double gain = gain_of(rival.routing.tables);
    if (gain < margin) return;
    best = std::move(rival);
    *bandwidth_ += gain;
  }

  RatedRouting best;

 private:
  BisectionSample sample_;
  std::optional<double> bandwidth_;
};

/// Among few hosts the cost that passes lower is a rough guide, and a simple engine may be lucky.
void enter_simple_starts(const Problem& problem, Contest& contest) {
  std::vector<ForwardingTables> starts;
  for (const auto route : {route_updn, route_sssp, route_minhop, route_reference})
    starts.push_back(route(problem.fabric, problem.options).tables);
  try {
    starts.push_back(route_lash(problem.fabric, {.lanes = 1}).tables);
  } catch (const JobFailure&) {  // its routes have a credit loop, so they are no rival
  }
  ForwardingTables& in_order = starts.emplace_back(starts.back());
  const graphs::Coordinates cells = ordering_coordinates(problem.fabric);
  for (const DestinationGroups& groups : problem.destinations.host_classes)
    route_by_dimension(problem.adjacency, cells, HalfWay::ByHost, groups, in_order);
  for (ForwardingTables& start : starts) {
    if (contest.gain_of(start) >= clear_gain)
      contest.enter(route_graph_from(problem, contest.best.lanes, std::move(start)), clear_gain);
  }
}

RatedRouting route_all_cables(const Problem& problem) {
  const unsigned budget = problem.options.lanes;
  const bool is_tree = is_tree_like(problem.graph, problem.destinations);
  const bool is_small = problem.pass_work() <= small_fabric;
  Contest contest(problem, is_tree ? route_tree(problem) : route_graph(problem, budget));
  if (is_tree &&
      contest.best.hops > tree_stretch * static_cast<double>(graphs::fewest_host_hops(problem.graph)))
    contest.enter(route_graph(problem, budget), clear_gain);
  if (is_small) enter_simple_starts(problem, contest);
  // The further LIDs of a port need their lanes to take other paths.
  if (contest.best.lanes > 1 && (is_tree || is_small) && lid_offsets(problem.destinations) == 1) {
    RatedRouting one_lane = route_graph(problem, 1);
    if (one_lane.hops <= contest.best.hops && one_lane.peak <= contest.best.peak)
      contest.enter(std::move(one_lane), -clear_gain);
  }
  return std::move(contest.best);
}

}  // namespace
}  // namespace weft::algorithms::weave

namespace weft::algorithms {

Routing route_weave(const Fabric& fabric, const EngineOptions& options) {
  // Routes stay shortest where they can, so they go round a degraded cable only if it is left out. That is
  // worth a slightly higher peak, as any flow over it would crawl.
  constexpr float tolerated_peak = 1.02F;
  const weave::Problem problem{fabric, options};
  weave::RatedRouting best = weave::route_all_cables(problem);
  for (const std::vector<CableId>& cables : weave::degraded_cables(problem)) {
    const Fabric rest = without(fabric, {}, cables);
    weave::RatedRouting around = weave::route_all_cables({rest, options});
    if (around.peak > tolerated_peak * best.peak) break;
    best = std::move(around);
  }
  return std::move(best.routing);
}

}  // namespace weft::algorithms
