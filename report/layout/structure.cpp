// Recognises trees, grids and groups. A capture has no coordinates, so its cabling must tell.
#include <algorithm>
#include <map>
#include <set>

#include "report/layout/layout.hpp"
#include "support/disjoint_sets.hpp"

namespace weft::layout {
namespace {

using Switches = std::vector<SwitchId>;

Switches common(const Switches& a, const Switches& b) {
  Switches both;
  std::set_intersection(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(both));
  return both;
}

/// Numbers from 0 the parts that are left of the fabric with only the cables that `keeps` takes.
template <class Keeps>
IdVector<SwitchId, int> number_parts(const graphs::Neighbours& neighbours, const Keeps& keeps) {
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

/// A tree has few cables within a level. If they are many but all on the level above the leaves, it is a
/// dragonfly+.
std::optional<Structure> as_tree(const Fabric& fabric, const graphs::Neighbours& neighbours) {
  const SwitchGraph& graph = fabric.graph();
  IdVector<SwitchId, int> levels;
  for (const unsigned tier : graphs::switch_tiers(fabric))
    levels.push_back(tier == graphs::no_tier ? 0 : static_cast<int>(tier));
  std::size_t level_cables = 0, leaf_cables = 0;
  for (const Channel& channel : graph.channels()) {
    if (channel.from == channel.to || levels[channel.from] != levels[channel.to]) continue;
    ++level_cables;
    leaf_cables += levels[channel.from] == 0 ? 1 : 0;
  }
  constexpr int most_levels = 6;
  const int top = std::ranges::max(levels);
  const bool is_tree = 10 * level_cables <= graph.channels().size() && top < most_levels;
  if (!is_tree && (top != 1 || leaf_cables > 0)) return std::nullopt;
  const auto groups =
      number_parts(neighbours, [&](SwitchId a, SwitchId b) { return levels[a] != levels[b]; });
  Structure structure{is_tree || std::ranges::max(groups) == 0 ? Shape::Tiers : Shape::Groups};
  for (const SwitchId id : graph.switches()) {
    const int level = levels[id];
    structure.coordinates.push_back(structure.shape == Shape::Tiers ? std::vector{level}
                                                                    : std::vector{groups[id], level});
  }
  return structure;
}

std::optional<Structure> as_grid(const graphs::Neighbours& neighbours) {
  std::optional<graphs::Coordinates> cells = graphs::find_grid(neighbours);
  if (!cells || cells->front().size() < 2) return std::nullopt;
  return Structure{Shape::Grid, std::move(*cells)};
}

/// A ring, a path or a clique: a grid of one dimension.
std::optional<Structure> as_circle(const graphs::Neighbours& neighbours) {
  const auto degree = [&](SwitchId id) { return neighbours[id].size(); };
  SwitchId at{};
  std::size_t most = 0;
  for (const SwitchId id : neighbours.ids()) {
    if (degree(id) < degree(at)) at = id;
    most = std::max(most, degree(id));
  }
  const bool is_clique = 4 * degree(at) >= 3 * (neighbours.size() - 1);
  if (!is_clique && most > 2) return std::nullopt;
  Structure circle{Shape::Grid, graphs::Coordinates(neighbours.size())};
  for (int position = 0; position < std::ssize(neighbours); ++position) {
    if (is_clique) at = static_cast<SwitchId>(position);
    if (!circle.coordinates[at].empty()) return std::nullopt;
    circle.coordinates[at] = {position};
    const auto next =
        std::ranges::find_if(neighbours[at], [&](SwitchId id) { return circle.coordinates[id].empty(); });
    if (next != neighbours[at].end()) at = *next;
  }
  return circle;
}

/// A dragonfly's groups are cliques, so the ends of a local cable share many neighbours.
std::optional<Structure> as_cliques(const graphs::Neighbours& neighbours) {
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

Structure find_structure(const Fabric& fabric) {
  if (fabric.graph().switch_count() == 0) return {};
  const graphs::Neighbours neighbours = graphs::neighbours_of(fabric.graph());
  std::optional<Structure> found = from_generator(fabric);
  if (!is_sound(found)) found = as_grid(neighbours);
  if (!is_sound(found)) found = as_tree(fabric, neighbours);
  if (!is_sound(found)) found = as_circle(neighbours);
  if (!is_sound(found)) found = as_cliques(neighbours);
  return found.value_or(Structure{});
}

}  // namespace weft::layout
