// The ranks form sets, by switch or by dragonfly group, and each set sends to one other, rank by rank.
//
// A torus gets tornado traffic, just under half way round every ring. A mesh is mirrored through its centre.
// In a HyperX and between the groups of a dragonfly, each set sends to the next, to which it has few links.
// Any other fabric pairs switches that are as far apart as can be (Jyothi and others, "Measuring and
// understanding throughput of network topologies", 2016); in a tree, all of that traffic crosses the top.

#include "sim/traffic/adversarial.hpp"

#include <algorithm>
#include <map>

#include "topologies/graph/breadth_first.hpp"
#include "topologies/graph/distances.hpp"
#include "topologies/graph/grid_coordinates.hpp"
#include "topologies/graph/groups.hpp"

namespace weft::traffic {
namespace {

using Place = std::vector<int>;
using RankSets = std::map<Place, std::vector<Rank>>;
using Targets = std::map<Place, Place>;

/// Where each coordinate of one dimension sends.
std::vector<int> targets_along(const SwitchGraph& graph, const graphs::Coordinates& cells,
                               std::size_t dimension, int size) {
  bool wraps = false, is_complete = false;
  for (const Channel& channel : graph.channels()) {
    const int step = std::abs(cells[channel.from][dimension] - cells[channel.to][dimension]);
    wraps = wraps || step == size - 1;
    is_complete = is_complete || (step > 1 && step < size - 1);
  }
  const int shift = is_complete ? 1 : std::max(1, (size + 1) / 2 - 1);
  std::vector<int> targets(size);
  for (int at = 0; at < size; ++at) targets[at] = wraps || is_complete ? (at + shift) % size : size - 1 - at;
  return targets;
}

Targets across_grid(const SwitchGraph& graph, const graphs::Coordinates& cells, const RankSets& sets) {
  Targets targets;
  for (const auto& set : sets) targets[set.first] = set.first;
  const std::vector<int> sizes = graphs::grid_sizes(cells);
  for (std::size_t dimension = 0; dimension < sizes.size(); ++dimension) {
    const std::vector<int> along = targets_along(graph, cells, dimension, sizes[dimension]);
    for (auto& target : targets) target.second[dimension] = along[target.second[dimension]];
  }
  return targets;
}

Targets to_next(const RankSets& sets) {
  Targets targets;
  for (Place before = sets.rbegin()->first; const auto& set : sets)
    targets[std::exchange(before, set.first)] = set.first;
  return targets;
}

/// Among equally far switches, the first from half way round the list, so that none are left over near each
/// other.
Targets to_farthest(const SwitchGraph& graph, const RankSets& sets) {
  std::vector<int> switches;
  for (const auto& set : sets) switches.push_back(set.first[0]);
  std::vector<bool> is_target(switches.size());
  Targets targets;
  graphs::BreadthFirst search(graph.switch_count());
  for (std::size_t from = 0; from < switches.size(); ++from) {
    search.clear();
    search.spread(static_cast<SwitchId>(switches[from]), graphs::over_channels(graph));
    std::size_t best = from;
    const auto hops = [&](std::size_t i) { return search.hops()[static_cast<SwitchId>(switches[i])]; };
    for (std::size_t step = 0; step < switches.size(); ++step) {
      const std::size_t to = (from + switches.size() / 2 + step) % switches.size();
      if (!is_target[to] && hops(to) != graphs::unreached && hops(to) > hops(best)) best = to;
    }
    is_target[best] = true;
    targets[{switches[from]}] = {switches[best]};
  }
  return targets;
}

/// Whether there are several sets, in which each switch has cables to most of the others.
bool are_near_cliques(const graphs::DemandGraph& graph, const graphs::Partition& sets) {
  IdVector<graphs::VertexId, std::ptrdiff_t> sizes(raw(std::ranges::max(sets)) + 1);
  for (const graphs::VertexId set : sets) ++sizes[set];
  for (const graphs::VertexId id : graph.vertices()) {
    const auto inside =
        std::ranges::count_if(graph.edges(id), [&](auto edge) { return sets[edge.to] == sets[id]; });
    if (2 * inside < sizes[sets[id]]) return false;
  }
  return sizes.size() > 1;
}

/// The group of each switch of a dragonfly: as it was generated, or as the triangles of a capture show.
std::optional<graphs::Coordinates> dragonfly_groups(const Fabric& fabric) {
  const SwitchGraph& graph = fabric.graph();
  if (fabric.draft().family.starts_with("dragonfly")) {
    std::optional<graphs::Coordinates> cells = graphs::generated_coordinates(fabric);
    for (const SwitchId at : cells ? cells->ids() : IdRange<SwitchId>(0, 0)) (*cells)[at].resize(1);
    return cells;
  }
  auto parts = graphs::connected_parts(graph);
  if (!fabric.draft().family.empty() || parts.size() != 1) return std::nullopt;
  std::ranges::sort(parts[0]);
  const graphs::DemandGraph whole(graph, parts[0], IdVector<SwitchId, graphs::Demand>(graph.switch_count()));
  std::optional<graphs::Coordinates> coarsest;
  for (const graphs::Partition& groups : graphs::triangle_groups(whole)) {
    if (!are_near_cliques(whole, groups)) continue;
    coarsest.emplace();
    for (const graphs::VertexId group : groups) coarsest->push_back({static_cast<int>(group)});
  }
  return coarsest;
}

}  // namespace

Pattern adversarial_pattern(const Spec& spec, const PatternContext& context) {
  if (context.fabric == nullptr) spec.fail("needs ranks that are placed on a fabric");
  const SwitchGraph& graph = context.fabric->graph();
  const std::optional<graphs::Coordinates> grid = graphs::grid_coordinates(*context.fabric);
  const std::optional<graphs::Coordinates> places = grid ? grid : dragonfly_groups(*context.fabric);
  RankSets sets;
  for (Rank rank = 0; rank < context.ranks; ++rank) {
    const SwitchId at = graph.endpoints()[context.hosts[rank]].attached;
    if (at != no_switch) sets[places ? (*places)[at] : Place{static_cast<int>(at)}].push_back(rank);
  }
  if (sets.size() < 2) spec.fail("needs ranks on at least two switches, or in two groups of a dragonfly");
  std::vector<Transfer> transfers;
  for (const auto& [from, to] : grid     ? across_grid(graph, *grid, sets)
                                : places ? to_next(sets)
                                         : to_farthest(graph, sets)) {
    const auto receivers = sets.find(to);
    if (from == to || receivers == sets.end()) continue;
    for (std::size_t i = 0; i < std::min(sets[from].size(), receivers->second.size()); ++i)
      transfers.push_back({sets[from][i], receivers->second[i]});
  }
  if (transfers.empty())
    spec.fail("no rank has its partner among the job's hosts; give the job more of the fabric");
  return one_phase(std::move(transfers));
}

}  // namespace weft::traffic
