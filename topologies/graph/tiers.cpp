// Tiers count up from the switches that are well filled with hosts. That would put a branch without hosts on
// top of the tree, so a switch that is cabled like one two tiers below is folded down beside it, and takes
// its branch along. Where the cabling is ambiguous, as in a tree of one pod, generated switch names decide.
#include "topologies/graph/tiers.hpp"

#include <algorithm>

#include "support/parallel.hpp"

namespace weft::graphs {
namespace {

using Tiers = IdVector<SwitchId, unsigned>;

std::vector<SwitchId> evident_leaves(const Fabric& fabric) {
  const SwitchGraph& graph = fabric.graph();
  std::vector<unsigned> counts;
  for (const SwitchId id : graph.switches()) {
    if (graph.hosts_at(id) > 0) counts.push_back(graph.hosts_at(id));
  }
  std::ranges::sort(counts);
  const unsigned usual = counts.empty() ? 0 : counts[counts.size() / 2];
  std::vector<SwitchId> leaves;
  for (const SwitchId id : graph.switches()) {
    if (4 * graph.hosts_at(id) > usual || named_role(fabric.node(id).description) == "leaf")
      leaves.push_back(id);
  }
  return leaves;
}

/// Whether one switch of `tier` is cabled to over two thirds of `peers`. That never holds for the peers of a
/// core, because they lie in different pods.
bool has_twin(const Neighbours& neighbours, const Tiers& tiers, unsigned tier,
              const std::vector<SwitchId>& peers) {
  // Such a switch is cabled to one of any third of them.
  for (std::size_t i = 0; 3 * i < peers.size(); ++i) {
    for (const SwitchId other : neighbours[peers[i]]) {
      if (tiers[other] != tier) continue;
      std::size_t misses = 0;
      for (std::size_t j = 0; j < peers.size() && 3 * misses < peers.size(); ++j)
        misses += std::ranges::binary_search(neighbours[other], peers[j]) ? 0 : 1;
      if (3 * misses < peers.size()) return true;
    }
  }
  return false;
}

bool is_named_core(const Node& node) {
  const std::string_view role = named_role(node.description);
  return role == "core" || role == "root";
}

Tiers fold_empty_branches(const Fabric& fabric, const Neighbours& neighbours, const Tiers& hops) {
  std::vector<SwitchId> high;
  for (const SwitchId id : hops.ids()) {
    if (hops[id] >= 3 && hops[id] != no_tier && !is_named_core(fabric.node(id))) high.push_back(id);
  }
  std::ranges::stable_sort(high, {}, [&](SwitchId id) { return hops[id]; });
  Tiers tiers = hops;
  for (const SwitchId id : high) {
    std::vector<SwitchId> nearer;
    unsigned highest = 0;
    for (const SwitchId other : neighbours[id]) {
      if (hops[other] >= hops[id]) continue;
      nearer.push_back(other);
      highest = std::max(highest, tiers[other]);
    }
    const bool on_folded = highest + 1 < hops[id];
    if (on_folded || has_twin(neighbours, tiers, highest - 1, nearer))
      tiers[id] = highest == 0 ? 1 : highest - 1;
  }
  return tiers;
}

}  // namespace

std::string_view named_role(std::string_view description) {
  for (const std::string_view role : {"leaf", "core", "root"}) {
    if (description.starts_with(role)) return role;
  }
  return {};
}

Neighbours neighbours_of(const SwitchGraph& graph) {
  Neighbours neighbours(graph.switch_count());
  for (const Channel& channel : graph.channels()) {
    if (channel.from != channel.to) neighbours[channel.from].push_back(channel.to);
  }
  for (std::vector<SwitchId>& row : neighbours) {
    std::ranges::sort(row);
    row.erase(std::unique(row.begin(), row.end()), row.end());
  }
  return neighbours;
}

Tiers hops_from(const Neighbours& neighbours, const std::vector<SwitchId>& starts) {
  BreadthFirst search(neighbours.size());
  search.spread(starts,
                [&](SwitchId from, const auto& visit) { std::ranges::for_each(neighbours[from], visit); });
  return search.hops();
}

Tiers switch_tiers(const Fabric& fabric) {
  const Neighbours neighbours = neighbours_of(fabric.graph());
  std::vector<SwitchId> leaves = evident_leaves(fabric);
  const Tiers hops = hops_from(neighbours, leaves);
  IdVector<SwitchId, std::uint8_t> is_leaf_too(hops.size());
  run_tasks(hops.size(), [&](std::size_t index, std::size_t /*worker*/) {
    const auto id = static_cast<SwitchId>(index);
    is_leaf_too[id] = hops[id] == 2
                          ? !is_named_core(fabric.node(id)) && has_twin(neighbours, hops, 0, neighbours[id])
                          : hops[id] > 2 && fabric.graph().hosts_at(id) > 0;
  });
  for (const SwitchId id : hops.ids()) {
    if (is_leaf_too[id] != 0) leaves.push_back(id);
  }
  return fold_empty_branches(fabric, neighbours, hops_from(neighbours, leaves));
}

}  // namespace weft::graphs
