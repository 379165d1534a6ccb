#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace weft {

/// A topological order of a directed graph that gains edges one at a time. The caller keeps the edges.
///
/// Every vertex has a rank, and edges lead upward, so most new edges need no search. For the others a search
/// runs from both ends over the ranks in between, and whichever side runs out first is moved past the other
/// (after Haeupler, Kavitha, Mathew, Sen and Tarjan, "Incremental cycle detection, topological ordering, and
/// strong component maintenance", 2012).
class IncrementalOrder {
 public:
  using Vertex = std::uint32_t;
  using Rank = std::int64_t;
  enum Direction { forward, backward };

  explicit IncrementalOrder(std::size_t vertices) : rank_(vertices), reached_by_(vertices) {}

  Rank rank(Vertex vertex) const { return rank_[vertex]; }
  /// All vertices, by rank.
  std::vector<Vertex> sorted() const;
  /// Ranks these vertices in this order.
  void rank_evenly(const std::vector<Vertex>& order);

  /// Ranks `from` below `to`; false if edges lead from `to` to `from`, or if a search of `most_searched`
  /// vertices cannot rule that out.
  ///
  /// `edges.start_search()` comes first. Then `edges.visit<direction>(vertex, meet)` calls `meet` for a
  /// vertex's successors or predecessors until it returns false, and says whether it never did. It may pass
  /// over those that it has named in the same search and direction.
  template <class Edges>
  bool put_before(Vertex from, Vertex to, Edges& edges, std::size_t most_searched = SIZE_MAX) {
    if (from == to) return false;
    while (rank_[from] >= rank_[to]) {
      start(from, to);
      edges.start_search();
      bool acyclic = true;
      while (acyclic && sides_[forward].waiting() && sides_[backward].waiting()) {
        const std::size_t ahead = sides_[forward].reached.size(), behind = sides_[backward].reached.size();
        acyclic = ahead + behind <= most_searched &&
                  (ahead <= behind ? expand<forward>(edges) : expand<backward>(edges));
      }
      finish(acyclic);
      if (!acyclic) return false;
    }
    return true;
  }

 private:
  /// Backward, ranks are negated, so that both sides search upward.
  struct Side {
    std::vector<Vertex> reached;
    std::size_t expanded = 0;
    Rank limit = 0;
    Rank nearest_beyond = 0;  // the closest rank that the search met past its limit

    bool waiting() const { return expanded < reached.size(); }
  };

  /// Takes one vertex off a side's queue; false if that meets the other side.
  template <Direction Way, class Edges>
  bool expand(Edges& edges) {
    Side& side = sides_[Way];
    return edges.template visit<Way>(side.reached[side.expanded++], [&](Vertex next) {
      const Rank rank = Way == forward ? rank_[next] : -rank_[next];
      if (rank > side.limit) {
        side.nearest_beyond = std::min(side.nearest_beyond, rank);
        return true;
      }
      if (reached_by_[next] != 0) return reached_by_[next] == 1 + Way;
      reached_by_[next] = 1 + Way;
      side.reached.push_back(next);
      return true;
    });
  }

  void start(Vertex from, Vertex to);
  void finish(bool acyclic);

  std::vector<Rank> rank_;
  std::vector<std::uint8_t> reached_by_;  // 0, or 1 + the direction
  std::array<Side, 2> sides_;
};

}  // namespace weft
