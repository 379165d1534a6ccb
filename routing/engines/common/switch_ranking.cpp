#include "routing/engines/common/switch_ranking.hpp"

#include <algorithm>
#include <queue>
#include <tuple>

#include "support/error.hpp"

namespace weft {
namespace {

using Switches = std::vector<SwitchId>;
using Depths = IdVector<SwitchId, std::uint64_t>;
using Marks = IdVector<SwitchId, bool>;

/// Breadth-first from `queue`, whose switches `seen` must hold, over the steps that `take(from, to)` accepts.
template <class Take>
Switches spread(const Adjacency& adjacency, Switches queue, Marks& seen, const Take& take) {
  for (std::size_t i = 0; i < queue.size(); ++i) {
    const SwitchId from = queue[i];
    for (const std::uint16_t number : adjacency.neighbours_of(from)) {
      const SwitchId to{number};
      if (seen[to] || !take(from, to)) continue;
      seen[to] = true;
      queue.push_back(to);
    }
  }
  return queue;
}

/// Sets the hops from the nearest of `sources` for their part of the fabric, and returns that part.
Switches measure_hops(const Adjacency& adjacency, const Switches& sources, Depths& hops) {
  Marks seen(hops.size());
  for (const SwitchId source : sources) {
    seen[source] = true;
    hops[source] = 0;
  }
  return spread(adjacency, sources, seen, [&](SwitchId from, SwitchId to) {
    hops[to] = hops[from] + 1;
    return true;
  });
}

/// `bottom`, then all that is above it and not yet `seen`.
Switches cone_above(const Adjacency& adjacency, const Depths& depth, SwitchId bottom, Marks& seen) {
  seen[bottom] = true;
  return spread(adjacency, {bottom}, seen,
                [&](SwitchId from, SwitchId to) { return depth[to] < depth[from]; });
}

SwitchId widest_cone(const Adjacency& adjacency, const Depths& depth, const Switches& part) {
  std::vector<std::size_t> sizes;
  for (const SwitchId id : part) {
    Marks seen(depth.size());
    sizes.push_back(cone_above(adjacency, depth, id, seen).size());
  }
  return part[std::ranges::max_element(sizes) - sizes.begin()];
}

/// From `first` on, always the highest switch next to those taken, together with the cone above it.
Switches hang_from(const Adjacency& adjacency, const Depths& depth, SwitchId first) {
  using Entry = std::tuple<std::uint64_t, std::size_t, SwitchId>;  // depth, time of discovery, switch
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> frontier;
  frontier.emplace(0, 0, first);
  Marks taken(depth.size());
  Switches order;
  while (!frontier.empty()) {
    const SwitchId next = std::get<SwitchId>(frontier.top());
    frontier.pop();
    if (taken[next]) continue;
    for (const SwitchId id : cone_above(adjacency, depth, next, taken)) {
      order.push_back(id);
      for (const std::uint16_t number : adjacency.neighbours_of(id)) {
        const SwitchId neighbour{number};
        if (!taken[neighbour]) frontier.emplace(depth[neighbour], order.size(), neighbour);
      }
    }
  }
  return order;
}

bool is_tree_like(const SwitchGraph& graph, const DestinationGroups& compute) {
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

}  // namespace

SwitchRanking::SwitchRanking(const Fabric& fabric, const Adjacency& adjacency,
                             const Destinations& destinations, const std::vector<Guid>& roots)
    : depth(fabric.graph().switch_count()), rank(depth.size()) {
  const Marks is_root = find_roots(fabric, roots);
  const DestinationGroups& compute =
      destinations.host_classes.empty() ? destinations.management : destinations.host_classes.front();
  tree_like = is_tree_like(fabric.graph(), compute);
  Depths hops(depth.size());
  for (const DestinationGroup& group : compute) {
    for (const SwitchId id : measure_hops(adjacency, {group.root}, hops))
      depth[id] += hops[id] * group.destinations.size();
  }

  Marks ranked(depth.size());
  for (const SwitchId start : depth.ids()) {
    if (ranked[start]) continue;
    const Switches part = measure_hops(adjacency, {start}, hops);
    Switches tops;
    std::ranges::copy_if(part, std::back_inserter(tops), [&](SwitchId id) { return is_root[id]; });
    if (tops.empty() && !tree_like)
      tops = {std::ranges::min(part, {}, [&](SwitchId id) { return depth[id]; })};
    if (!tops.empty()) measure_hops(adjacency, tops, depth);
    std::uint32_t next_rank = 0;
    const SwitchId first = tops.size() == 1 ? tops.front() : widest_cone(adjacency, depth, part);
    for (const SwitchId id : hang_from(adjacency, depth, first)) {
      rank[id] = next_rank++;
      ranked[id] = true;
    }
  }
}

}  // namespace weft
