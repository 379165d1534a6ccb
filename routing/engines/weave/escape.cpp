// Given an order of the switches, a channel toward an earlier switch leads up, and any other down. Paths that
// never go up after going down hold no cycle, and include those along a spanning tree, so they connect
// everything (Schroeder and others, "Autonet", 1991). The order decides how long and how crowded they are, so
// several are tried on a sample of destinations: the first that allows the wanted routes wins, or else the
// least crowded.

#include "routing/engines/weave/escape.hpp"

#include <algorithm>

#include <tbb/parallel_for.h>

#include "routing/engines/common/management_routes.hpp"
#include "routing/engines/common/switch_orders.hpp"
#include "routing/engines/weave/lane_balancer.hpp"
#include "routing/engines/weave/tree_grower.hpp"

namespace weft::weave {
namespace {

/// Up*/down* routing under one order of the switches.
class UpDown {
 public:
  UpDown(const Problem& problem, const SwitchOrder& order)
      : problem_(problem),
        graph_(problem.graph),
        position_(order.size()),
        spanning_(order.size()),
        top_(order.size()) {
    for (std::size_t i = 0; i < order.size(); ++i) position_[order[i]] = static_cast<int>(i);
    for (const SwitchId at : order) {
      Step& up = spanning_[at];
      for (const ChannelId id : graph_.channels_from(at)) {
        const SwitchId to = graph_.channels()[id].to;
        if (position_[to] < position_[up.next == no_switch ? at : up.next]) up = {id, to};
      }

      top_[at] = up.next == no_switch ? at : top_[up.next];
    }
  }

  /// Upward channels from the last switch to the first, then downward ones from the first to the last.
  void freeze(AcyclicTurns& lane) const {
    std::vector<ChannelId> order;
    for (const ChannelId id : graph_.channels().ids()) order.push_back(id);
    std::ranges::stable_sort(order, {}, [&](ChannelId id) {
      const int from = position_[graph_.channels()[id].from];
      return position_[graph_.channels()[id].to] < from ? -from : from;
    });
    lane.clear_and_freeze(order);
  }

  /// The spanning tree, hung from `root`.
  void spanning_tree(SwitchId root, OrderedTree& tree) const {
    tree.steps = spanning_;
    for (const SwitchId at : graph_.switches()) {
      if (top_[at] != top_[root] || at == root) tree.steps[at] = {};
    }
    for (SwitchId at = root; at != top_[root]; at = spanning_[at].next) {
      tree.steps[spanning_[at].next] = {graph_.channels()[spanning_[at].channel].reverse, at};
    }
    put_in_order(tree, root);
  }

  /// Whether no host's route in `tables` to a host on a sampled switch goes up after going down.
  bool allows(const ForwardingTables& tables, const std::vector<SwitchId>& sample) const {
    Tree tree;
    for (const SwitchId root : sample) {
      read_tree(graph_, tables.toward(first_host_lid(graph_, root)), tree);
      for (const SwitchId source : graph_.switches()) {
        bool went_down = false;
        for (SwitchId at = source; graph_.hosts_at(source) > 0 && tree[at].next != no_switch;
             at = tree[at].next) {
          const bool down = position_[tree[at].next] > position_[at];
          if (went_down && !down) return false;
          went_down = down;
        }
      }
    }
    return true;
  }

  /// Routes one destination on each sampled switch, and counts the pairs of routes that meet on a channel.
  double congestion(const std::vector<SwitchId>& sample) const {
    AcyclicTurns lane(graph_);
    freeze(lane);
    const LaneMasks masks(problem_.adjacency, {&lane, 1});
    TreeGrower grower(problem_, masks);
    IdVector<ChannelId, float> load(graph_.channels().size());
    IdVector<SwitchId, std::uint32_t> received;
    OrderedTree spanning;
    double total = 0;
    for (const SwitchId root : sample) {
      spanning_tree(root, spanning);
      for_each_flow(graph_, grower.grow(spanning, load), received, [&](ChannelId id, std::uint32_t routes) {
        total += static_cast<double>(load[id]) * routes;
        load[id] += static_cast<float>(routes);
      });
    }
    return total;
  }

 private:
  const Problem& problem_;
  const SwitchGraph& graph_;
  IdVector<SwitchId, int> position_;
  Tree spanning_;
  IdVector<SwitchId, SwitchId> top_;  // the first switch of each one's part
};

/// Up to `count` switches with hosts, scattered by a stride that no regular fabric repeats at.
std::vector<SwitchId> sample_switches(const SwitchGraph& graph, std::size_t count) {
  constexpr std::size_t stride = 2654435761;  // a prime, so every switch comes up once
  std::vector<SwitchId> sample;
  for (std::size_t i = 0; i < graph.switch_count() && sample.size() < count; ++i) {
    const auto at = static_cast<SwitchId>(i * stride % graph.switch_count());
    if (graph.hosts_at(at) > 0 || graph.host_count() == 0) sample.push_back(at);
  }
  if (sample.empty()) sample.push_back(SwitchId{0});
  return sample;
}

UpDown best_order(const Problem& problem, const ForwardingTables& wanted) {
  constexpr std::size_t tops_tried = 6;
  constexpr std::size_t destinations_sampled = 256;
  std::vector<UpDown> candidates;
  for (const SwitchId top : sample_switches(problem.graph, tops_tried)) {
    candidates.emplace_back(problem, breadth_first_order(problem.adjacency, top));
    candidates.emplace_back(problem, most_connected_order(problem.adjacency, top));
  }
  const std::vector<SwitchId> sample = sample_switches(problem.graph, destinations_sampled);
  for (const UpDown& candidate : candidates) {
    if (candidate.allows(wanted, sample)) return candidate;
  }
  std::vector<double> congestion(candidates.size());
  tbb::parallel_for(std::size_t{0}, candidates.size(),
                    [&](std::size_t i) { congestion[i] = candidates[i].congestion(sample); });

  return candidates[std::ranges::min_element(congestion) - congestion.begin()];
}

}  // namespace

void grow_escape(const Problem& problem, const ForwardingTables& wanted, AcyclicTurns& lane,
                 ForwardingTables& tables) {
  const UpDown up_down = best_order(problem, wanted);
  up_down.freeze(lane);
  OrderedTree spanning;
  std::vector<SwitchId> roots;
  for (const SwitchId root : problem.graph.switches()) {
    up_down.spanning_tree(root, spanning);
    write_tree(problem.graph, spanning.steps, tables.toward(problem.own_lid(root)));
    roots.push_back(root);
  }
  shorten_within_lanes(problem, roots, LaneMasks(problem.adjacency, {&lane, 1}), tables);
}

}  // namespace weft::weave
