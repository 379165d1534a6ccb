// Returns the coordinates of a torus, mesh or HyperX from its cabling, even if some cables and switches are
// missing and a few are miscabled. Such a grid is a Cartesian product of rings, paths or cliques, in which
// two cables of a switch span a square if and only if they run in different dimensions (Imrich and Klavzar,
// "Product Graphs", 2000). A missing cable breaks squares but makes none, so the grid is grown from a
// well-cabled switch on the evidence of the squares that are there. One thread.
#include "topologies/graph/grid_coordinates.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "support/disjoint_sets.hpp"

namespace weft::graphs {
namespace {

bool are_cabled(const Neighbours& neighbours, SwitchId a, SwitchId b) {
  return std::ranges::binary_search(neighbours[a], b);
}

/// Whether the cables from `at` to `a` and to `b` are two sides of a square without a diagonal.
bool span_square(const Neighbours& neighbours, SwitchId at, SwitchId a, SwitchId b) {
  return a != b && !are_cabled(neighbours, a, b) && std::ranges::any_of(neighbours[a], [&](SwitchId across) {
           return across != at && are_cabled(neighbours, b, across) && !are_cabled(neighbours, at, across);
         });
}

/// A switch from which a grid can be grown.
struct GridSeed {
  /// A switch's neighbours by dimension.
  using Star = std::vector<std::vector<SwitchId>>;

  SwitchId centre{};
  std::size_t squares = 0;
  Star star;
};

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

/// From a sample of the switches with the most neighbours, those with the most squares first.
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

/// For each dimension, a layer. Layers are numbered as they are found, and put in order at the end.
using Cell = std::vector<int>;

std::vector<std::size_t> differing(const Cell& a, const Cell& b) {
  std::vector<std::size_t> dimensions;
  for (std::size_t d = 0; d < a.size(); ++d) {
    if (a[d] != b[d]) dimensions.push_back(d);
  }
  return dimensions;
}

Cell moved(Cell cell, std::size_t dimension, int layer) {
  cell[dimension] = layer;
  return cell;
}

/// For each layer of a dimension, how many cables lead to each other layer.
using Layers = std::vector<std::map<int, unsigned>>;

class GridGrower {
 public:
  GridGrower(const Neighbours& neighbours, const GridSeed& seed)
      : neighbours_(neighbours), star_(seed.star), layers_(star_.size(), Layers(1)) {
    const Cell origin(star_.size());
    place(seed.centre, origin);
    for (std::size_t d = 0; d < star_.size(); ++d) {
      for (const SwitchId id : star_[d]) place(id, moved(origin, d, add_layer(d)));
    }
  }

  /// Nothing unless most cells have a switch and most cables run along one dimension.
  std::optional<Coordinates> grow() && {
    do {
      if (2 * cell_count() > 3 * static_cast<double>(cells_.size())) return std::nullopt;
      close_squares();
    } while (step_out(true) || step_out(false) || (2 * taken_.size() > cells_.size() && guess()));
    if (10 * taken_.size() < 9 * cells_.size()) return std::nullopt;
    for (const SwitchId id : cells_.ids()) {
      if (cells_[id].empty()) place(id, spare_cell());
    }
    std::size_t cable_ends = 0;
    for (const std::vector<SwitchId>& row : neighbours_) cable_ends += row.size();
    if (20 * straight_cables_ < 9 * cable_ends) return std::nullopt;
    for (std::size_t d = 0; d < layers_.size(); ++d) put_in_order(d);
    return std::move(cells_);
  }

 private:
  double cell_count() const {
    double count = 1;
    for (const Layers& layers : layers_) count *= static_cast<double>(layers.size());
    return count;
  }

  int add_layer(std::size_t dimension) {
    layers_[dimension].emplace_back();
    return static_cast<int>(layers_[dimension].size()) - 1;
  }

  void place(SwitchId id, const Cell& cell) {
    cells_[id] = cell;
    taken_.emplace(cell, id);
    for (const SwitchId other : neighbours_[id]) {
      if (cells_[other].empty()) {
        waiting_.push_back(other);
      } else if (const auto along = differing(cell, cells_[other]); along.size() == 1) {
        const std::size_t d = along[0];
        ++layers_[d][cell[d]][cells_[other][d]];
        ++layers_[d][cells_[other][d]][cell[d]];
        ++straight_cables_;
      }
    }
  }

  /// A switch cabled to two that lie across a square is at one of the other two corners.
  std::optional<Cell> last_corner(SwitchId id) const {
    for (const SwitchId a : neighbours_[id]) {
      for (const SwitchId b : neighbours_[id]) {
        if (cells_[a].empty() || cells_[b].empty()) continue;
        const auto along = differing(cells_[a], cells_[b]);
        const auto adjoin = [&](std::size_t d) { return layers_[d][cells_[a][d]].contains(cells_[b][d]); };
        if (along.size() != 2 || !std::ranges::all_of(along, adjoin)) continue;
        const Cell corner = moved(cells_[a], along[0], cells_[b][along[0]]);
        if (!taken_.contains(corner) && taken_.contains(moved(cells_[a], along[1], cells_[b][along[1]])))
          return corner;
      }
    }
    return std::nullopt;
  }

  void close_squares() {
    while (!waiting_.empty()) {
      for (const SwitchId id : std::exchange(waiting_, {})) {
        if (const auto cell = cells_[id].empty() ? last_corner(id) : std::nullopt) place(id, *cell);
      }
    }
  }

  /// Places `id`, a neighbour of `from`, if only one cell is possible for it. That may be in a new layer.
  /// Unless `may_wrap`, the cable is taken not to close a ring, and any path may go on.
  bool place_beside(SwitchId from, SwitchId id, bool may_wrap) {
    const Cell& cell = cells_[from];
    std::vector<bool> crossed(cell.size());
    for (const SwitchId other : neighbours_[from]) {
      const auto along = cells_[other].empty() ? std::vector<std::size_t>() : differing(cell, cells_[other]);
      if (along.size() == 1 && span_square(neighbours_, from, other, id)) crossed[along[0]] = true;
    }
    if (std::ranges::count(crossed, true) == 0) return false;
    std::vector<std::pair<std::size_t, int>> choices;
    for (std::size_t d = 0; d < cell.size(); ++d) {
      if (crossed[d]) continue;
      const std::size_t degree = std::max<std::size_t>(star_[d].size(), may_wrap ? 1 : 2);
      const auto is_end = [&](int layer) { return layers_[d][layer].size() < degree; };
      for (int layer = 0; layer < std::ssize(layers_[d]); ++layer) {
        const bool may_adjoin =
            layers_[d][cell[d]].contains(layer) || (may_wrap && is_end(cell[d]) && is_end(layer));
        if (may_adjoin && !taken_.contains(moved(cell, d, layer))) choices.emplace_back(d, layer);
      }
      if (is_end(cell[d])) choices.emplace_back(d, std::ssize(layers_[d]));
    }
    if (choices.size() != 1) return false;
    const auto [d, layer] = choices[0];
    place(id, moved(cell, d, layer == std::ssize(layers_[d]) ? add_layer(d) : layer));
    return true;
  }

  bool step_out(bool may_wrap) {
    for (const SwitchId from : cells_.ids()) {
      for (const SwitchId id : neighbours_[from]) {
        if (!cells_[from].empty() && cells_[id].empty() && place_beside(from, id, may_wrap)) return true;
      }
    }
    return false;
  }

  /// For switches whose squares are all broken: places the one with most neighbours next to one free cell.
  bool guess() {
    std::map<std::pair<SwitchId, Cell>, int> votes;
    std::map<SwitchId, int> choices;
    for (const auto& [cell, from] : taken_) {
      for (const SwitchId id : neighbours_[from]) {
        for (std::size_t d = 0; cells_[id].empty() && d < cell.size(); ++d) {
          for (const auto& next : layers_[d][cell[d]]) {
            const Cell beside = moved(cell, d, next.first);
            if (!taken_.contains(beside) && ++votes[{id, beside}] == 1) ++choices[id];
          }
        }
      }
    }
    const auto best = std::ranges::max_element(
        votes, {}, [&](const auto& vote) { return std::pair(vote.second, -choices[vote.first.first]); });
    if (best != votes.end()) place(best->first.first, best->first.second);
    return best != votes.end();
  }

  Cell spare_cell() {
    for (Cell cell(layers_.size());;) {
      if (!taken_.contains(cell)) return cell;
      std::size_t d = 0;
      while (d < cell.size() && ++cell[d] == std::ssize(layers_[d])) cell[d++] = 0;
      if (d == cell.size()) cell.back() = add_layer(d - 1);
    }
  }

  /// Numbers the layers from an end of a path, or else from the first switch's layer, ignoring stray cables.
  void put_in_order(std::size_t dimension) {
    Layers& layers = layers_[dimension];
    for (std::map<int, unsigned>& next : layers) {
      unsigned most = 0;
      for (const auto& entry : next) most = std::max(most, entry.second);
      std::erase_if(next, [&](const auto& entry) { return 3 * entry.second <= most; });
    }
    std::vector<int> left;
    for (const Cell& cell : cells_) {
      if (std::ranges::count(left, cell[dimension]) == 0) left.push_back(cell[dimension]);
    }
    std::vector<int> positions(layers.size());
    auto at = std::ranges::find_if(left, [&](int layer) { return layers[layer].size() == 1; });
    for (int position = 0; !left.empty(); ++position) {
      if (at == left.end()) at = left.begin();
      const int layer = *at;
      positions[layer] = position;
      left.erase(at);
      at = std::ranges::find_if(left, [&](int other) { return layers[layer].contains(other); });
    }
    for (Cell& cell : cells_) cell[dimension] = positions[cell[dimension]];
  }

  const Neighbours& neighbours_;
  const GridSeed::Star& star_;
  std::vector<Layers> layers_;
  Coordinates cells_ = Coordinates(neighbours_.size());
  std::map<Cell, SwitchId> taken_;
  std::vector<SwitchId> waiting_;
  std::size_t straight_cables_ = 0;
};

/// A ring of 4 is found as two dimensions of 2, so those are paired up again. The longest dimension comes
/// first.
Coordinates tidied(Coordinates cells) {
  std::vector<int> sizes = grid_sizes(cells);
  while (std::ranges::count(sizes, 2) >= 2) {
    const auto low = std::ranges::find(sizes, 2), high = std::find(low + 1, sizes.end(), 2);
    for (Cell& cell : cells) {
      const auto bit = cell.begin() + (high - sizes.begin());
      int& layer = cell[low - sizes.begin()];
      layer = *bit == 0 ? layer : 3 - layer;
      cell.erase(bit);
    }
    sizes = grid_sizes(cells);
  }
  std::vector<std::size_t> order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater<>(), [&](std::size_t d) { return sizes[d]; });
  for (Cell& cell : cells) {
    const Cell found = cell;
    for (std::size_t d = 0; d < order.size(); ++d) cell[d] = found[order[d]];
  }
  return cells;
}

/// The places along one ring that holds all switches.
std::optional<Coordinates> find_ring(const Neighbours& neighbours) {
  if (neighbours.empty() || !std::ranges::all_of(neighbours, [](const auto& row) { return row.size() == 2; }))
    return std::nullopt;
  Coordinates cells(neighbours.size());
  int place = 0;
  for (SwitchId at{0}; cells[at].empty(); at = neighbours[at][cells[neighbours[at][0]].empty() ? 0 : 1])
    cells[at] = {place++};
  return place == std::ssize(cells) ? std::optional(std::move(cells)) : std::nullopt;
}

}  // namespace

std::vector<int> grid_sizes(const Coordinates& cells) {
  std::vector<int> sizes(cells.front().size());
  for (const Cell& cell : cells) {
    for (std::size_t d = 0; d < sizes.size(); ++d) sizes[d] = std::max(sizes[d], cell[d] + 1);
  }
  return sizes;
}

std::optional<Coordinates> find_grid(const Neighbours& neighbours) {
  for (const GridSeed& seed : grid_seeds(neighbours)) {
    if (auto cells = GridGrower(neighbours, seed).grow()) return tidied(std::move(*cells));
  }
  return std::nullopt;
}

std::optional<Coordinates> generated_coordinates(const Fabric& fabric) {
  Coordinates given;
  for (const SwitchId id : fabric.graph().switches()) given.push_back(fabric.node(id).coordinates);
  const auto is_cell = [&](const Cell& cell) {
    const auto in_range = [&](int layer) { return layer >= 0 && layer <= int{max_unicast_lid}; };
    return !cell.empty() && cell.size() == given.front().size() && std::ranges::all_of(cell, in_range);
  };
  return !given.empty() && std::ranges::all_of(given, is_cell) ? std::optional(std::move(given))
                                                               : std::nullopt;
}

std::optional<Coordinates> grid_coordinates(const Fabric& fabric) {
  const std::string& family = fabric.draft().family;
  if (family == "torus" || family == "mesh" || family == "hyperx") {
    if (auto cells = generated_coordinates(fabric)) return cells;
  }
  const Neighbours neighbours = neighbours_of(fabric.graph());
  if (auto cells = find_ring(neighbours)) return cells;
  return find_grid(neighbours);
}

}  // namespace weft::graphs
