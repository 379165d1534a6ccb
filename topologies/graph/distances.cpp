// All-pairs distances come from breadth-first searches of 64 sources at once, a bit for each (Then et al.
// 2014). The batches run in parallel and add up whole numbers, so the thread count changes nothing.
#include "topologies/graph/distances.hpp"

#include <algorithm>
#include <bit>

#include <tbb/parallel_for.h>

namespace weft::graphs {
namespace {

constexpr std::size_t sources_per_batch = 64;

struct HopTotals {
  std::uint64_t pairs = 0;
  std::uint64_t hops = 0;
  unsigned longest = 0;
};

HopTotals search_batch(const SwitchGraph& graph, std::size_t first) {
  IdVector<SwitchId, std::uint64_t> seen(graph.switch_count());
  IdVector<SwitchId, std::uint64_t> arriving(graph.switch_count());
  std::vector<std::pair<SwitchId, std::uint64_t>> frontier;
  for (const SwitchId id : IdRange<SwitchId>(first, std::min(first + sources_per_batch, seen.size()))) {
    frontier.emplace_back(id, seen[id] = std::uint64_t{1} << (raw(id) - first));
  }
  HopTotals totals;
  std::vector<SwitchId> reached;
  for (unsigned hops = 1; !frontier.empty(); ++hops) {
    for (const auto& [from, sources] : frontier) {
      for (const ChannelId channel : graph.channels_from(from)) {
        const SwitchId to = graph.channels()[channel].to;
        const std::uint64_t fresh = sources & ~seen[to];
        if (fresh != 0 && arriving[to] == 0) reached.push_back(to);
        arriving[to] |= fresh;
      }
    }
    frontier.clear();
    for (const SwitchId id : reached) {
      seen[id] |= arriving[id];
      const std::uint64_t pairs = std::popcount(arriving[id]);
      totals = {totals.pairs + pairs, totals.hops + pairs * hops, hops};
      frontier.emplace_back(id, std::exchange(arriving[id], 0));
    }
    reached.clear();
  }
  return totals;
}

/// Extends `order` breadth first over the switches that have no `hops` yet.
void spread(const SwitchGraph& graph, std::vector<SwitchId>& order, IdVector<SwitchId, unsigned>& hops) {
  for (const SwitchId id : order) hops[id] = 0;
  for (std::size_t next = 0; next < order.size(); ++next) {
    for (const ChannelId channel : graph.channels_from(order[next])) {
      const SwitchId to = graph.channels()[channel].to;
      if (hops[to] != no_tier) continue;
      hops[to] = hops[order[next]] + 1;
      order.push_back(to);
    }
  }
}

}  // namespace

SwitchDistances switch_distances(const SwitchGraph& graph) {
  std::vector<HopTotals> batches((graph.switch_count() + sources_per_batch - 1) / sources_per_batch);
  tbb::parallel_for(std::size_t{0}, batches.size(),
                    [&](std::size_t i) { batches[i] = search_batch(graph, i * sources_per_batch); });
  HopTotals all;
  for (const HopTotals& batch : batches)
    all = {all.pairs + batch.pairs, all.hops + batch.hops, std::max(all.longest, batch.longest)};
  return {all.longest, all.pairs == 0 ? 0 : static_cast<double>(all.hops) / static_cast<double>(all.pairs)};
}

std::vector<std::vector<SwitchId>> connected_parts(const SwitchGraph& graph) {
  IdVector<SwitchId, unsigned> hops(graph.switch_count(), no_tier);
  std::vector<std::vector<SwitchId>> parts;
  for (const SwitchId id : graph.switches()) {
    if (hops[id] == no_tier) spread(graph, parts.emplace_back(1, id), hops);
  }
  std::ranges::stable_sort(parts, std::greater<>(), [](const auto& part) { return part.size(); });
  return parts;
}

// Tarjan's low links, with a stack of its own because a long chain would overflow the call stack.
std::vector<ChannelId> bridge_channels(const SwitchGraph& graph) {
  struct Visit {
    SwitchId at;
    ChannelId entered_by;
    std::size_t next = 0;
  };
  IdVector<SwitchId, unsigned> number(graph.switch_count());
  IdVector<SwitchId, unsigned> lowest(graph.switch_count());
  std::vector<Visit> stack;
  std::vector<ChannelId> bridges;
  unsigned visited = 0;
  const auto enter = [&](SwitchId id, ChannelId by) {
    number[id] = lowest[id] = ++visited;
    stack.push_back({id, by});
  };
  for (const SwitchId root : graph.switches()) {
    if (number[root] == 0) enter(root, no_channel);
    while (!stack.empty()) {
      const Visit visit = stack.back();
      if (visit.next == graph.channels_from(visit.at).size()) {
        stack.pop_back();
        if (stack.empty()) continue;
        lowest[stack.back().at] = std::min(lowest[stack.back().at], lowest[visit.at]);
        if (lowest[visit.at] == number[visit.at]) bridges.push_back(visit.entered_by);
        continue;
      }
      const ChannelId id = graph.channels_from(visit.at)[stack.back().next++];
      const Channel& channel = graph.channels()[id];
      if (number[channel.to] == 0) {
        enter(channel.to, id);
      } else if (channel.reverse != visit.entered_by) {
        lowest[visit.at] = std::min(lowest[visit.at], number[channel.to]);
      }
    }
  }
  return bridges;
}

}  // namespace weft::graphs
