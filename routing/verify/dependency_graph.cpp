#include "routing/verify/dependency_graph.hpp"

#include <algorithm>

namespace weft::verifier {

/// Kahn's algorithm. What stays waiting lies on a cycle or behind one.
void DependencyGraph::sort() {
  std::vector<Vertex> ready;
  for (const Vertex id : waiting_.ids()) {
    if (waiting_[id] == 0) ready.push_back(id);
  }
  // A stack finishes one lane before it starts the next, unless routes change lanes.
  std::ranges::reverse(ready);
  while (!ready.empty()) {
    sorted_.push_back(ready.back());
    ready.pop_back();
    for (const Vertex next : successors(sorted_.back())) {
      if (--waiting_[next] == 0) ready.push_back(next);
    }
  }
}

ChannelOrder DependencyGraph::order() const {
  IdVector<Vertex, std::uint8_t> awaited(waiting_.size());
  for (const Vertex id : successors_) awaited[id] = 1;
  ChannelOrder order;
  for (const Vertex id : sorted_) {
    if (awaited[id] != 0 || !successors(id).empty()) order.push_back(buffer(id));
  }
  return order;
}

/// Each waiting vertex has a waiting predecessor, so a long enough walk backwards ends on a cycle.
DependencyGraph::Vertex DependencyGraph::vertex_on_cycle() const {
  IdVector<Vertex, Vertex> before(waiting_.size());
  Vertex at{};
  for (const Vertex id : waiting_.ids()) {
    if (waiting_[id] == 0) continue;
    at = id;
    for (const Vertex next : successors(id)) before[next] = id;
  }
  for (std::size_t step = sorted_.size(); step < waiting_.size(); ++step) at = before[at];
  return at;
}

/// Breadth-first search. `parent` holds `no_vertex` throughout, before and after.
std::vector<DependencyGraph::Vertex> DependencyGraph::cycle_through(Vertex start, std::size_t shorter_than,
                                                                    IdVector<Vertex, Vertex>& parent,
                                                                    std::size_t& work) const {
  std::vector<Vertex> queue{start};
  std::size_t head = 0;
  for (std::size_t length = 1; length < shorter_than && head < queue.size() && parent[start] == no_vertex;
       ++length) {
    for (const std::size_t end = queue.size(); head < end; ++head) {
      work += successors(queue[head]).size();
      for (const Vertex next : successors(queue[head])) {
        if (parent[next] != no_vertex) continue;
        parent[next] = queue[head];
        queue.push_back(next);
      }
    }
  }
  std::vector<Vertex> cycle;
  if (parent[start] != no_vertex) {
    for (Vertex at = parent[start]; at != start; at = parent[at]) cycle.push_back(at);
    cycle.push_back(start);
    std::ranges::reverse(cycle);
  }
  for (const Vertex id : queue) parent[id] = no_vertex;
  return cycle;
}

std::vector<ChannelLane> DependencyGraph::short_cycle() const {
  constexpr std::size_t work_limit = 10'000'000;  // edges looked at
  IdVector<Vertex, Vertex> parent(waiting_.size(), no_vertex);
  std::size_t work = 0;
  std::vector<Vertex> best = cycle_through(vertex_on_cycle(), SIZE_MAX, parent, work);
  for (const Vertex id : waiting_.ids()) {
    if (work > work_limit) break;
    if (waiting_[id] == 0) continue;
    if (auto cycle = cycle_through(id, best.size(), parent, work); !cycle.empty()) best = std::move(cycle);
  }
  std::rotate(best.begin(), std::ranges::min_element(best), best.end());
  std::vector<ChannelLane> cycle(best.size());
  std::ranges::transform(best, cycle.begin(), [&](Vertex id) { return buffer(id); });
  return cycle;
}

std::optional<std::pair<ChannelLane, ChannelLane>> find_against(const SwitchGraph& graph,
                                                                const Dependencies& dependencies,
                                                                const ChannelOrder& order) {
  constexpr std::uint32_t unlisted = 0;
  IdVector<ChannelId, std::array<std::uint32_t, service_levels>> ranks(graph.channels().size());
  const auto rank = [&](ChannelLane buffer) -> auto& { return ranks[buffer.channel][raw(buffer.lane)]; };
  for (std::size_t i = 0; i < order.size(); ++i) rank(order[i]) = i + 1;

  std::optional<std::pair<ChannelLane, ChannelLane>> against;
  dependencies.for_each([&](ChannelLane from, ChannelLane to) {
    if (!against && (rank(from) == unlisted || rank(from) >= rank(to))) against = {from, to};
  });
  return against;
}

}  // namespace weft::verifier
