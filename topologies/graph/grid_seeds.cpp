#include "topologies/graph/grid_seeds.hpp"

#include <algorithm>
#include <map>

#include "support/disjoint_sets.hpp"

namespace weft::graphs {
namespace {

bool are_cabled(const Neighbours& neighbours, SwitchId a, SwitchId b) {
  return std::ranges::binary_search(neighbours[a], b);
}

/// Neighbours in a triangle share a dimension, and so do sets of them between which there is no square.
GridSeed seed_at(const Neighbours& neighbours, SwitchId centre) {
  const std::vector<SwitchId>& around = neighbours[centre];
  DisjointSets cliques(around.size());
  for (std::uint32_t i = 0; i < around.size(); ++i) {
    for (std::uint32_t j = 0; j < i; ++j) {
      if (are_cabled(neighbours, around[i], around[j])) cliques.join(i, j);
    }
  }
  std::map<std::uint32_t, std::vector<SwitchId>> sets;
  for (std::uint32_t i = 0; i < around.size(); ++i) sets[cliques.find(i)].push_back(around[i]);
  const auto squares = [&](const std::vector<SwitchId>& these, const std::vector<SwitchId>& those) {
    std::size_t count = 0;
    for (const SwitchId a : these) {
      for (const SwitchId b : those) count += span_square(neighbours, centre, a, b) ? 1 : 0;
    }
    return count;
  };
  GridSeed seed{centre};
  for (const auto& entry : sets) {
    const std::vector<SwitchId>& set = entry.second;
    const std::size_t count = squares(set, around);
    if (count == 0) continue;
    seed.squares += count;
    const auto same =
        std::ranges::find_if(seed.star, [&](const auto& arm) { return squares(set, arm) == 0; });
    std::vector<SwitchId>& arm = same == seed.star.end() ? seed.star.emplace_back() : *same;
    arm.insert(arm.end(), set.begin(), set.end());
  }
  return seed;
}

}  // namespace

bool span_square(const Neighbours& neighbours, SwitchId at, SwitchId a, SwitchId b) {
  return a != b && !are_cabled(neighbours, a, b) && std::ranges::any_of(neighbours[a], [&](SwitchId across) {
           return across != at && are_cabled(neighbours, b, across) && !are_cabled(neighbours, at, across);
         });
}

std::vector<GridSeed> grid_seeds(const Neighbours& neighbours) {
  constexpr std::size_t sampled = 48, tried = 6;
  std::vector<SwitchId> order;
  for (const SwitchId id : neighbours.ids()) order.push_back(id);
  std::ranges::stable_sort(order, std::greater<>(), [&](SwitchId id) { return neighbours[id].size(); });
  std::vector<GridSeed> seeds;
  for (std::size_t i = 0; i < std::min(sampled, order.size()); ++i) {
    GridSeed seed = seed_at(neighbours, order[i]);
    if (seed.star.size() >= 2) seeds.push_back(std::move(seed));
  }
  std::ranges::stable_sort(seeds, std::greater<>(), &GridSeed::squares);
  seeds.resize(std::min(tried, seeds.size()));
  return seeds;
}

}  // namespace weft::graphs
