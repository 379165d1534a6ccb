// All-pairs distances come from breadth-first searches of 64 sources at once, a bit for each (Then et al.
// 2014). The batches run in parallel and add up whole numbers, so the thread count changes nothing.
#include "topologies/graph/distances.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "support/parallel.hpp"

namespace weft::graphs {
namespace {

using Weights = IdVector<SwitchId, std::uint64_t>;

constexpr std::size_t sources_per_batch = 64;

struct HopTotals {
  std::uint64_t pairs = 0;
  std::uint64_t hops = 0;
  unsigned longest = 0;
};

/// The sources have equal weights.
HopTotals search_batch(const SwitchGraph& graph, const Weights& weights, std::span<const SwitchId> sources) {
  IdVector<SwitchId, std::uint64_t> seen(graph.switch_count()), arriving(seen.size());
  std::vector<std::pair<SwitchId, std::uint64_t>> frontier;
  for (const SwitchId id : sources) frontier.emplace_back(id, seen[id] = std::uint64_t{1} << frontier.size());
  HopTotals totals;
  std::vector<SwitchId> reached;
  for (unsigned hops = 1; !frontier.empty(); ++hops) {
    for (const auto& [from, searches] : frontier) {
      for (const ChannelId channel : graph.channels_from(from)) {
        const SwitchId to = graph.channels()[channel].to;
        const std::uint64_t fresh = searches & ~seen[to];
        if (fresh != 0 && arriving[to] == 0) reached.push_back(to);
        arriving[to] |= fresh;
      }
    }
    for (frontier.clear(); !reached.empty(); reached.pop_back()) {
      const SwitchId at = reached.back();
      seen[at] |= arriving[at];
      const std::uint64_t pairs = weights[sources[0]] * weights[at] * std::popcount(arriving[at]);
      totals = {totals.pairs + pairs, totals.hops + pairs * hops, hops};
      frontier.emplace_back(at, std::exchange(arriving[at], 0));
    }
  }
  return totals;
}

/// A pair of switches counts as often as the product of their weights.
HopTotals all_pairs(const SwitchGraph& graph, const Weights& weights) {
  std::vector<SwitchId> sources;
  for (const SwitchId at : graph.switches()) {
    if (weights[at] > 0) sources.push_back(at);
  }
  std::ranges::stable_sort(sources, {}, [&](SwitchId at) { return weights[at]; });
  std::vector<std::vector<SwitchId>> batches;
  for (const SwitchId at : sources) {
    if (batches.empty() || batches.back().size() == sources_per_batch ||
        weights[batches.back()[0]] != weights[at])
      batches.emplace_back();
    batches.back().push_back(at);
  }
  std::vector<HopTotals> totals(batches.size());
  run_tasks(totals.size(), [&](std::size_t i, std::size_t /*worker*/) {
    totals[i] = search_batch(graph, weights, batches[i]);
  });
  HopTotals all;
  for (const HopTotals& batch : totals)
    all = {all.pairs + batch.pairs, all.hops + batch.hops, std::max(all.longest, batch.longest)};
  return all;
}

}  // namespace

SwitchDistances switch_distances(const SwitchGraph& graph) {
  const HopTotals all = all_pairs(graph, Weights(graph.switch_count(), 1));
  return {all.longest, all.pairs == 0 ? 0 : static_cast<double>(all.hops) / static_cast<double>(all.pairs)};
}

std::uint64_t fewest_host_hops(const SwitchGraph& graph) {
  Weights hosts;
  for (const SwitchId at : graph.switches()) hosts.push_back(graph.hosts_at(at));
  return all_pairs(graph, hosts).hops;
}

std::vector<std::vector<SwitchId>> connected_parts(const SwitchGraph& graph) {
  BreadthFirst search(graph.switch_count());
  std::vector<std::vector<SwitchId>> parts;
  for (const SwitchId id : graph.switches()) {
    if (const auto part = search.spread(id, over_channels(graph)); !part.empty())
      parts.emplace_back(part.begin(), part.end());
  }
  std::ranges::stable_sort(parts, std::greater<>(), [](const auto& part) { return part.size(); });
  return parts;
}

}  // namespace weft::graphs
