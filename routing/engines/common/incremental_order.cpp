#include "routing/engines/common/incremental_order.hpp"

#include <numeric>
#include <utility>

namespace weft {
namespace {

constexpr IncrementalOrder::Rank rank_spacing = IncrementalOrder::Rank{1} << 32;
constexpr IncrementalOrder::Rank rank_limit = IncrementalOrder::Rank{1} << 61;

}  // namespace

void IncrementalOrder::start(Vertex from, Vertex to) {
  for (const Direction direction : {forward, backward}) {
    Side& side = sides_[direction];
    side.reached.assign(1, direction == forward ? to : from);
    side.expanded = 0;
    side.limit = direction == forward ? rank_[from] : -rank_[to];
    side.nearest_beyond = rank_limit;
    reached_by_[side.reached[0]] = 1 + direction;
  }
}

/// Gives all that the exhausted side reached new ranks just past its limit, in their old order. If there is
/// no room, it makes some for the next search.
void IncrementalOrder::finish(bool acyclic) {
  for (const Side& side : sides_) {
    for (const Vertex vertex : side.reached) reached_by_[vertex] = 0;
  }
  if (!acyclic) return;
  Side& side = sides_[sides_[forward].waiting() ? backward : forward];
  const Rank sign = &side == &sides_[forward] ? 1 : -1;
  const Rank step =
      std::min(rank_spacing, (side.nearest_beyond - side.limit) / Rank(side.reached.size() + 1));
  if (step == 0) return rank_evenly(sorted());
  std::ranges::sort(side.reached, {}, [&](Vertex vertex) { return std::pair(sign * rank_[vertex], vertex); });
  for (const Vertex vertex : side.reached) rank_[vertex] = sign * (side.limit += step);
}

std::vector<IncrementalOrder::Vertex> IncrementalOrder::sorted() const {
  std::vector<Vertex> order(rank_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](Vertex vertex) { return rank_[vertex]; });
  return order;
}

void IncrementalOrder::rank_evenly(const std::vector<Vertex>& order) {
  Rank next = 0;
  for (const Vertex vertex : order) rank_[vertex] = next += rank_spacing;
}

}  // namespace weft
