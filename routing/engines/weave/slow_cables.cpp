#include "routing/engines/weave/slow_cables.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <map>

#include "support/disjoint_sets.hpp"

namespace weft::algorithms::weave {

IdVector<ChannelId, float> slowdowns(const SwitchGraph& graph, const ChannelWeights& weights) {
  IdVector<SwitchId, float> least_weight(graph.switch_count(), std::numeric_limits<float>::max());
  for (const ChannelId id : graph.channels().ids()) {
    float& least = least_weight[graph.channels()[id].from];
    least = std::min(least, weights[id]);
  }
  IdVector<ChannelId, float> ratios;
  for (const ChannelId id : graph.channels().ids()) {
    const Channel& channel = graph.channels()[id];
    ratios.push_back(weights[id] / std::max(least_weight[channel.from], least_weight[channel.to]));
  }
  return ratios;
}

std::vector<std::vector<CableId>> degraded_cables(const Problem& problem) {
  constexpr std::size_t most_sets = 3;
  const SwitchGraph& graph = problem.graph;
  const IdVector<ChannelId, float> ratios = slowdowns(graph, problem.weights);
  DisjointSets joined(graph.switch_count());
  std::map<float, std::vector<ChannelId>> by_slowdown;
  for (const ChannelId id : graph.channels().ids()) {
    const Channel& channel = graph.channels()[id];
    const float slowdown = ratios[id];
    if (slowdown < degraded_slowdown) {
      joined.join(raw(channel.from), raw(channel.to));
    } else if (channel.from < channel.to) {
      by_slowdown[slowdown].push_back(id);
    }
  }
  std::vector<std::vector<CableId>> sets;
  for (const auto& [slowdown, channels] : by_slowdown) {
    std::vector<CableId> spare;
    for (const ChannelId id : channels) {
      const Channel& channel = graph.channels()[id];
      if (joined.find(raw(channel.from)) == joined.find(raw(channel.to)))
        spare.push_back(problem.fabric.cable_at({graph.node_of(channel.from), channel.port}).value());
      joined.join(raw(channel.from), raw(channel.to));
    }
    if (spare.empty()) continue;
    if (sets.size() < most_sets) sets.emplace_back();
    for (std::vector<CableId>& set : sets) set.insert(set.end(), spare.begin(), spare.end());
  }
  std::ranges::reverse(sets);
  return sets;
}

}  // namespace weft::algorithms::weave
