#include "routing/engines/common/switch_ranking.hpp"

#include <algorithm>
#include <queue>
#include <tuple>
#include <utility>

#include "support/error.hpp"
#include "support/parallel.hpp"
#include "topologies/graph/tiers.hpp"

namespace weft::algorithms {
namespace {

using Switches = std::vector<SwitchId>;
using Depths = IdVector<SwitchId, std::uint64_t>;
using Marks = IdVector<SwitchId, bool>;
using Search = graphs::BreadthFirst<>;

/// The switch with the most upward paths, a path for each sequence of switches.
SwitchId best_cabled(const Adjacency& adjacency, const Depths& depth, Switches part) {
  std::ranges::sort(part, {}, [&](SwitchId id) { return std::pair(depth[id], id); });
  IdVector<SwitchId, double> paths(depth.size(), 1);
  for (const SwitchId id : part) {
    SwitchId last = no_switch;
    for (const std::uint16_t number : adjacency.neighbours_of(id)) {
      const SwitchId above{number};
      if (std::exchange(last, above) != above && depth[above] < depth[id]) paths[id] += paths[above];
    }
  }
  return std::ranges::max(part, {}, [&](SwitchId id) { return paths[id]; });
}

/// For each switch, the hops to all of `compute` together.
Depths total_hops(const Adjacency& adjacency, const DestinationGroups& compute) {
  const std::size_t switches = adjacency.graph.switch_count();
  PerWorker<Depths> sums;
  run_tasks(compute.size(), [&](std::size_t i, std::size_t worker) {
    Search search(switches);
    Depths& sum = sums.get(worker, switches);
    for (const SwitchId id : search.spread(compute[i].root, adjacency))
      sum[id] += search.hops()[id] * compute[i].destinations.size();
  });
  Depths total(switches);
  sums.for_each([&](const Depths& sum) { std::ranges::transform(total, sum, total.begin(), std::plus{}); });
  return total;
}

Depths depths_by_tier(const Fabric& fabric) {
  Depths depth;
  for (const unsigned tier : graphs::switch_tiers(fabric)) depth.push_back(graphs::no_tier - tier);
  return depth;
}

/// From `first` on, always the highest switch next to those taken, together with the cone above it.
Switches hang_from(const Adjacency& adjacency, const Depths& depth, SwitchId first) {
  using Entry = std::tuple<std::uint64_t, std::size_t, SwitchId>;  // depth, time of discovery, switch
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> frontier;
  frontier.emplace(0, 0, first);
  Search taken(depth.size());
  const auto upward = [&](SwitchId from, const auto& visit) {
    adjacency(from, [&](SwitchId to) { return depth[to] < depth[from] && visit(to); });
  };
  for (std::size_t time = 1; !frontier.empty();) {
    const SwitchId next = std::get<SwitchId>(frontier.top());
    frontier.pop();
    for (const SwitchId id : taken.spread(next, upward)) {
      adjacency(id, [&](SwitchId to) {
        if (taken.hops()[to] == graphs::unreached) frontier.emplace(depth[to], time, to);
      });
      ++time;
    }
  }
  return taken.order();
}

Marks find_roots(const Fabric& fabric, const std::vector<Guid>& guids) {
  Marks roots(fabric.graph().switch_count());
  for (const Guid guid : guids) {
    const std::optional<NodeId> node = fabric.find_node(guid);
    if (!node || !fabric.node(*node).is_switch()) {
      throw InputError(fmt::format("{} is listed as a root, but no switch has that GUID", to_string(guid)));
    }
    roots[fabric.graph().switch_of(*node)] = true;
  }
  return roots;
}

const DestinationGroups& compute_nodes(const Destinations& destinations) {
  return destinations.host_classes.empty() ? destinations.management : destinations.host_classes.front();
}

}  // namespace

bool is_tree_like(const SwitchGraph& graph, const Destinations& destinations) {
  const DestinationGroups& compute = compute_nodes(destinations);
  std::size_t total = 0;
  for (const DestinationGroup& group : compute) total += group.destinations.size();
  Marks leaf(graph.switch_count());
  for (const DestinationGroup& group : compute) {
    leaf[group.root] = 2 * group.destinations.size() * compute.size() >= total;
  }
  const std::size_t between_leaves = std::ranges::count_if(graph.channels(), [&](const Channel& channel) {
    return channel.from != channel.to && leaf[channel.from] && leaf[channel.to];
  });
  return graph.switch_count() <= 2 || 2 * between_leaves <= graph.channels().size();
}

SwitchRanking::SwitchRanking(const Fabric& fabric, const Adjacency& adjacency,
                             const Destinations& destinations, const std::vector<Guid>& roots)
    : tree_like(is_tree_like(fabric.graph(), destinations)),
      depth(tree_like ? depths_by_tier(fabric) : total_hops(adjacency, compute_nodes(destinations))),
      rank(depth.size()) {
  const Marks is_root = find_roots(fabric, roots);
  Search parts(depth.size()), from_tops(depth.size());
  for (const SwitchId start : depth.ids()) {
    const std::span<const SwitchId> part = parts.spread(start, adjacency);
    if (part.empty()) continue;
    Switches tops;
    std::ranges::copy_if(part, std::back_inserter(tops), [&](SwitchId id) { return is_root[id]; });
    if (tops.empty() && !tree_like)
      tops = {std::ranges::min(part, {}, [&](SwitchId id) { return depth[id]; })};
    for (const SwitchId id : from_tops.spread(tops, adjacency)) depth[id] = from_tops.hops()[id];
    std::uint32_t next_rank = 0;
    const SwitchId first =
        tops.size() == 1 ? tops.front() : best_cabled(adjacency, depth, {part.begin(), part.end()});
    for (const SwitchId id : hang_from(adjacency, depth, first)) rank[id] = next_rank++;
  }
}

}  // namespace weft::algorithms
