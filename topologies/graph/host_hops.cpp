// Breadth-first searches from 64 switches at once, with a bit for each (Then and others, "The more the
// merrier: efficient multi-source graph traversal", 2014). The switches of one search have the same number of
// hosts.

#include "topologies/graph/host_hops.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>
#include <utility>

#include "support/parallel.hpp"

namespace weft::graphs {
namespace {

std::uint64_t hops_from(const SwitchGraph& graph, std::span<const SwitchId> sources) {
  IdVector<SwitchId, std::uint64_t> seen(graph.switch_count()), arriving(seen.size());
  std::vector<std::pair<SwitchId, std::uint64_t>> frontier;
  for (std::size_t i = 0; i < sources.size(); ++i)
    frontier.emplace_back(sources[i], seen[sources[i]] = std::uint64_t{1} << i);
  std::uint64_t total = 0;
  std::vector<SwitchId> reached;
  for (std::uint64_t hops = 1; !frontier.empty(); ++hops) {
    for (const auto& [from, searches] : frontier) {
      for (const ChannelId id : graph.channels_from(from)) {
        const SwitchId to = graph.channels()[id].to;
        const std::uint64_t fresh = searches & ~seen[to];
        if (fresh != 0 && arriving[to] == 0) reached.push_back(to);
        arriving[to] |= fresh;
      }
    }
    for (frontier.clear(); !reached.empty(); reached.pop_back()) {
      const SwitchId at = reached.back();
      seen[at] |= arriving[at];
      total += hops * graph.hosts_at(at) * std::popcount(arriving[at]);
      frontier.emplace_back(at, std::exchange(arriving[at], 0));
    }
  }
  return total * graph.hosts_at(sources[0]);
}

}  // namespace

std::uint64_t fewest_host_hops(const SwitchGraph& graph) {
  std::vector<SwitchId> sources;
  for (const SwitchId at : graph.switches()) {
    if (graph.hosts_at(at) > 0) sources.push_back(at);
  }
  std::ranges::stable_sort(sources, {}, [&](SwitchId at) { return graph.hosts_at(at); });
  std::vector<std::size_t> starts;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (i == 0 || i == starts.back() + 64 || graph.hosts_at(sources[i]) != graph.hosts_at(sources[i - 1]))
      starts.push_back(i);
  }
  std::vector<std::uint64_t> totals(starts.size());
  starts.push_back(sources.size());
  run_tasks(totals.size(), [&](std::size_t i, std::size_t /*worker*/) {
    totals[i] = hops_from(graph, std::span(sources).subspan(starts[i], starts[i + 1] - starts[i]));
  });
  return std::accumulate(totals.begin(), totals.end(), std::uint64_t{0});
}

}  // namespace weft::graphs
