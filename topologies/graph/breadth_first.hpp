// The one breadth-first search, for any graph whose vertices are numbered.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "topologies/switch_graph.hpp"

namespace weft::graphs {

constexpr unsigned unreached = ~0U;

/// Scratch state that one thread can use again and again.
template <class Vertex = SwitchId>
class BreadthFirst {
 public:
  explicit BreadthFirst(std::size_t vertices) : hops_(vertices, unreached) { order_.reserve(vertices); }

  /// Goes from `sources` over the vertices that no search has reached since `clear`, and returns those,
  /// nearest first. `neighbours(from, visit)` calls `visit(to)` for each edge; that says whether `to` is new.
  template <class Neighbours>
  std::span<const Vertex> spread(std::span<const Vertex> sources, const Neighbours& neighbours) {
    const std::size_t first = order_.size();
    for (const Vertex source : sources) reach(source, 0);
    for (std::size_t next = first; next < order_.size() && order_.size() < hops_.size(); ++next)
      neighbours(order_[next], [&, hops = hops_[order_[next]] + 1](Vertex to) { return reach(to, hops); });
    return std::span(order_).subspan(first);
  }
  template <class Neighbours>
  std::span<const Vertex> spread(Vertex source, const Neighbours& neighbours) {
    return spread(std::span(&source, 1), neighbours);
  }

  void clear() {
    std::ranges::fill(hops_, unreached);
    order_.clear();
  }

  /// From the nearest source of the search that reached the vertex.
  const IdVector<Vertex, unsigned>& hops() const { return hops_; }
  const std::vector<Vertex>& order() const { return order_; }

 private:
  bool reach(Vertex vertex, unsigned hops) {
    if (hops_[vertex] != unreached) return false;
    hops_[vertex] = hops;
    order_.push_back(vertex);
    return true;
  }

  IdVector<Vertex, unsigned> hops_;
  std::vector<Vertex> order_;
};

/// The neighbours of a switch, in the order of its ports.
inline auto over_channels(const SwitchGraph& graph) {
  return [&graph](SwitchId from, const auto& visit) {
    for (const ChannelId id : graph.channels_from(from)) visit(graph.channels()[id].to);
  };
}

}  // namespace weft::graphs
