#pragma once

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "routing/verify/turns.hpp"

namespace weft::verifier {

/// The dependencies of some routes, and of multicast trees.
struct Dependencies {
  const Turns& turns;
  Routes routes;
  std::span<const Dependency> trees{};

  /// Calls `visit(from, to)` for each.
  template <class Visit>
  void for_each(const Visit& visit) const {
    turns.for_each(routes, visit);
    for (const Dependency& step : trees) visit(step.from, step.to);
  }
};

/// The channel dependency graph. A routing is free of deadlock if it has no cycle (Dally and Seitz 1987).
class DependencyGraph {
 public:
  /// `dependencies.for_each(visit)` calls `visit(from, to)` for each.
  template <class Source = Dependencies>
  DependencyGraph(const SwitchGraph& graph, const Source& dependencies)
      : channels_(graph.channels().size()), first_(1) {
    dependencies.for_each([&](ChannelLane from, ChannelLane to) {
      if (const std::size_t vertices = channels_ * (raw(std::max(from.lane, to.lane)) + 1);
          vertices > waiting_.size()) {
        waiting_.resize(vertices);
        first_.resize(vertices + 1);
      }
      ++first_[raw(vertex(from))];
      ++waiting_[vertex(to)];
    });
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    successors_.resize(first_.back());
    dependencies.for_each(
        [&](ChannelLane from, ChannelLane to) { successors_[--first_[raw(vertex(from))]] = vertex(to); });
    sort();
  }

  bool cyclic() const { return sorted_.size() < waiting_.size(); }
  /// For a graph without cycles: the channel lanes that have a dependency, each before those it waits for.
  ChannelOrder order() const;
  /// For a cyclic graph. The shortest cycle of all unless the graph is too large to try every start.
  std::vector<ChannelLane> short_cycle() const;

 private:
  enum class Vertex : std::uint32_t {};
  static constexpr Vertex no_vertex{UINT32_MAX};

  Vertex vertex(ChannelLane buffer) const {
    return static_cast<Vertex>(raw(buffer.lane) * channels_ + raw(buffer.channel));
  }
  ChannelLane buffer(Vertex id) const {
    return {static_cast<ChannelId>(raw(id) % channels_), static_cast<VirtualLane>(raw(id) / channels_)};
  }
  std::span<const Vertex> successors(Vertex id) const {
    return {successors_.data() + first_[raw(id)], successors_.data() + first_[raw(id) + 1]};
  }
  void sort();
  Vertex vertex_on_cycle() const;
  std::vector<Vertex> cycle_through(Vertex start, std::size_t shorter_than, IdVector<Vertex, Vertex>& parent,
                                    std::size_t& work) const;

  std::size_t channels_;
  std::vector<std::size_t> first_;
  std::vector<Vertex> successors_;
  IdVector<Vertex, std::uint32_t> waiting_;  // predecessors not in `sorted_`
  std::vector<Vertex> sorted_;
};

/// The first dependency that does not go forward in `order`, or has an end that it lacks.
std::optional<std::pair<ChannelLane, ChannelLane>> find_against(const SwitchGraph& graph,
                                                                const Dependencies& dependencies,
                                                                const ChannelOrder& order);

}  // namespace weft::verifier
