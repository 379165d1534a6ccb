// Recognises trees, grids and groups. A capture has no coordinates, so its cabling must tell.
#include <algorithm>
#include <map>
#include <set>

#include "report/layout/layout.hpp"
#include "support/disjoint_sets.hpp"

namespace weft {
namespace {

using Coordinates = IdVector<SwitchId, std::vector<int>>;
using Switches = std::vector<SwitchId>;
constexpr int no_level = -1;

Switches common(const Switches& a, const Switches& b) {
  Switches both;
  std::set_intersection(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(both));
  return both;
}

/// Numbers from 0 the parts that are left of the fabric with only the cables that `keeps` takes.
template <class Keeps>
IdVector<SwitchId, int> number_parts(const Neighbours& neighbours, const Keeps& keeps) {
  DisjointSets sets(neighbours.size());
  for (const SwitchId a : neighbours.ids()) {
    for (const SwitchId b : neighbours[a]) {
      if (a < b && keeps(a, b)) sets.join(raw(a), raw(b));
    }
  }
  std::map<std::size_t, int> numbers;
  IdVector<SwitchId, int> parts;
  for (const SwitchId id : neighbours.ids())
    parts.push_back(numbers.emplace(sets.find(raw(id)), numbers.size()).first->second);
  return parts;
}

std::optional<Structure> from_generator(const Fabric& fabric) {
  const std::string& family = fabric.draft().family;
  Structure structure;
  for (const SwitchId id : fabric.graph().switches()) {
    const std::vector<int>& at = fabric.node(id).coordinates;
    const auto is_sane = [&](int value) { return value >= 0 && value <= static_cast<int>(max_unicast_lid); };
    if (at.empty() || at.size() != fabric.node(SwitchId{}).coordinates.size() ||
        !std::ranges::all_of(at, is_sane))
      return std::nullopt;
    const auto add = [&](Shape shape, std::vector<int> coordinates) {
      structure.shape = shape;
      structure.coordinates.push_back(std::move(coordinates));
    };
    if (family == "fattree" || family == "rail") add(Shape::Tiers, {at[0]});
    if (family == "torus" || family == "mesh" || family == "hyperx") add(Shape::Grid, at);
    if (family == "dragonfly") add(Shape::Groups, {at[0], 0});
    if (family == "dragonfly+" && at.size() > 1) add(Shape::Groups, {at[0], at[1]});
    if (family == "slimfly" && at.size() > 1) add(Shape::Groups, {at[0] * 1000 + at[1], 0});
  }
  return structure.coordinates.empty() ? std::nullopt : std::optional(structure);
}

/// Switches with a fair share of hosts, those cabled like them, and those with any hosts that are far from
/// both. So a leaf whose hosts are off is still a leaf, and a spine with a management host is none.
Switches find_leaves(const SwitchGraph& graph, const Neighbours& neighbours) {
  std::vector<unsigned> counts;
  for (const SwitchId id : graph.switches()) {
    if (graph.hosts_at(id) > 0) counts.push_back(graph.hosts_at(id));
  }
  if (counts.empty()) return {};
  std::ranges::sort(counts);
  const auto is_full = [&](SwitchId id) { return 4 * graph.hosts_at(id) > counts[counts.size() / 2]; };
  Switches leaves;
  for (const SwitchId id : graph.switches()) {
    std::map<SwitchId, std::size_t> shared;
    for (const SwitchId above : is_full(id) ? Switches{} : neighbours[id]) {
      for (const SwitchId other : neighbours[above])
        shared[other] += is_full(other) && !is_full(above) ? 1 : 0;
    }
    const auto is_twin = [&](const auto& entry) { return 3 * entry.second > 2 * neighbours[id].size(); };
    const auto is_near_leaf = [&](const auto& entry) { return entry.second > 0; };
    const bool is_outlying = graph.hosts_at(id) > 0 && std::ranges::none_of(neighbours[id], is_full) &&
                             std::ranges::none_of(shared, is_near_leaf);
    if (is_full(id) || is_outlying || std::ranges::any_of(shared, is_twin)) leaves.push_back(id);
  }
  return leaves;
}

/// A tree has few cables within a level. If they are many but all on the level above the leaves, it is a
/// dragonfly+.
std::optional<Structure> as_tree(const SwitchGraph& graph, const Neighbours& neighbours) {
  IdVector<SwitchId, int> levels(graph.switch_count(), no_level);
  Switches open = find_leaves(graph, neighbours);
  for (const SwitchId leaf : open) levels[leaf] = 0;
  for (std::size_t i = 0; i < open.size(); ++i) {
    for (const SwitchId next : neighbours[open[i]]) {
      if (levels[next] != no_level) continue;
      levels[next] = levels[open[i]] + 1;
      open.push_back(next);
    }
  }
  std::size_t level_cables = 0, leaf_cables = 0;
  for (const Channel& channel : graph.channels()) {
    if (channel.from == channel.to || levels[channel.from] != levels[channel.to]) continue;
    ++level_cables;
    leaf_cables += levels[channel.from] <= 0 ? 1 : 0;
  }
  constexpr int most_levels = 6;
  const int top = std::ranges::max(levels);
  const bool is_tree = 10 * level_cables <= graph.channels().size() && top < most_levels;
  if (!is_tree && (top != 1 || leaf_cables > 0)) return std::nullopt;
  const auto groups =
      number_parts(neighbours, [&](SwitchId a, SwitchId b) { return levels[a] != levels[b]; });
  Structure structure{is_tree || std::ranges::max(groups) == 0 ? Shape::Tiers : Shape::Groups};
  for (const SwitchId id : graph.switches()) {
    const int level = std::max(levels[id], 0);
    structure.coordinates.push_back(structure.shape == Shape::Tiers ? std::vector{level}
                                                                    : std::vector{groups[id], level});
  }
  return structure;
}

/// Numbers the layers that cables of one dimension join, walking from one that has the fewest neighbours.
std::vector<int> order_layers(const Neighbours& neighbours, const IdVector<SwitchId, int>& layers) {
  std::vector<std::set<int>> next(std::ranges::max(layers) + 1);
  for (const SwitchId a : neighbours.ids()) {
    for (const SwitchId b : neighbours[a]) {
      if (layers[a] != layers[b]) next[layers[a]].insert(layers[b]);
    }
  }
  std::vector<int> positions(next.size(), no_level);
  auto at = std::ranges::min_element(next, {}, &std::set<int>::size) - next.begin();
  for (int position = 0; position < std::ssize(next); ++position) {
    positions[at] = position;
    const auto onward =
        std::ranges::find_if(next[at], [&](int layer) { return positions[layer] == no_level; });
    if (onward == next[at].end()) break;
    at = *onward;
  }
  return positions;
}

/// Factors a Cartesian product of rings, paths and cliques by the square property (Imrich and Klavzar):
/// opposite sides of a square run in one dimension, and so do two cables of a switch that span no square.
std::optional<Structure> as_grid(const Neighbours& neighbours) {
  std::vector<std::size_t> first{0};
  for (const Switches& row : neighbours) first.push_back(first.back() + row.size());
  const auto side = [&](SwitchId a, SwitchId b) {
    const Switches& row = neighbours[std::min(a, b)];
    return first[raw(std::min(a, b))] + (std::ranges::lower_bound(row, std::max(a, b)) - row.begin());
  };
  DisjointSets dimensions(first.back());
  for (const SwitchId at : neighbours.ids()) {
    for (const SwitchId a : neighbours[at]) {
      for (const SwitchId b : neighbours[at]) {
        if (a >= b) continue;
        const Switches corners =
            std::ranges::binary_search(neighbours[a], b) ? Switches{} : common(neighbours[a], neighbours[b]);
        if (corners.size() != 2) {
          dimensions.join(side(at, a), side(at, b));
          continue;
        }
        const SwitchId across = corners[corners[0] == at ? 1 : 0];
        dimensions.join(side(at, a), side(b, across));
        dimensions.join(side(at, b), side(a, across));
      }
    }
  }
  std::set<std::size_t> found;
  for (const SwitchId next : neighbours[SwitchId{}]) found.insert(dimensions.find(side(SwitchId{}, next)));
  Structure grid{Shape::Grid, Coordinates(neighbours.size())};
  double cells = 1;
  for (const std::size_t dimension : found) {
    const auto layers = number_parts(
        neighbours, [&](SwitchId a, SwitchId b) { return dimensions.find(side(a, b)) != dimension; });
    const std::vector<int> positions = order_layers(neighbours, layers);
    if (std::ranges::count(positions, no_level) > 0) return std::nullopt;
    for (const SwitchId id : neighbours.ids()) grid.coordinates[id].push_back(positions[layers[id]]);
    cells *= static_cast<double>(positions.size());
  }
  const bool is_ring = std::ranges::all_of(neighbours, [](const Switches& row) { return row.size() <= 2; });
  if (cells != static_cast<double>(neighbours.size()) || (found.size() < 2 && !is_ring)) return std::nullopt;
  return grid;
}

/// A dragonfly's groups are cliques, so the ends of a local cable share many neighbours.
std::optional<Structure> as_cliques(const Neighbours& neighbours) {
  const auto shared = [&](SwitchId a, SwitchId b) { return common(neighbours[a], neighbours[b]).size(); };
  std::size_t most = 0;
  for (const SwitchId a : neighbours.ids()) {
    for (const SwitchId b : neighbours[a]) most = std::max(most, shared(a, b));
  }
  const auto groups =
      number_parts(neighbours, [&](SwitchId a, SwitchId b) { return 2 * shared(a, b) > most; });
  const std::size_t count = std::ranges::max(groups) + 1;
  if (most < 2 || count < 2 || 3 * count > neighbours.size()) return std::nullopt;
  Structure structure{Shape::Groups};
  for (const int group : groups) structure.coordinates.push_back({group, 0});
  return structure;
}

bool is_sound(const std::optional<Structure>& found) {
  return found &&
         (found->shape != Shape::Grid ||
          std::set(found->coordinates.begin(), found->coordinates.end()).size() == found->coordinates.size());
}

}  // namespace

Neighbours neighbours_of(const SwitchGraph& graph) {
  Neighbours neighbours(graph.switch_count());
  for (const Channel& channel : graph.channels()) {
    if (channel.from != channel.to) neighbours[channel.from].push_back(channel.to);
  }
  for (Switches& row : neighbours) {
    std::ranges::sort(row);
    row.erase(std::unique(row.begin(), row.end()), row.end());
  }
  return neighbours;
}

Structure find_structure(const Fabric& fabric) {
  if (fabric.graph().switch_count() == 0) return {};
  const Neighbours neighbours = neighbours_of(fabric.graph());
  std::optional<Structure> found = from_generator(fabric);
  if (!is_sound(found)) found = as_tree(fabric.graph(), neighbours);
  if (!is_sound(found)) found = as_grid(neighbours);
  if (!is_sound(found)) found = as_cliques(neighbours);
  return found.value_or(Structure{});
}

}  // namespace weft
