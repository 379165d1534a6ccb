// Pairs the nodes of two fabrics by their neighbours alone, whatever ports the cables use.
//
// The walk is depth first from the pairs that exist, and gives each node the free partner that is cabled to
// most of its paired neighbours' partners. Depth first matters: where several partners fit equally, as the
// spines of a pod do, the choice is carried through the core before another pod is asked. Exchanges of
// partners then mend what a wrong cable misled. It is a heuristic, needs some pairs to start from, and runs
// on one thread.
#include <algorithm>
#include <map>

#include "topologies/compare/matching.hpp"

namespace weft::compare {
namespace {

/// For each node, the number of cables to each other node.
using Neighbours = IdVector<NodeId, std::map<NodeId, unsigned>>;

Neighbours neighbours_in(const Fabric& fabric) {
  Neighbours neighbours(fabric.nodes().size());
  for (const Cable& cable : fabric.cables()) {
    ++neighbours[cable.a.node][cable.b.node];
    ++neighbours[cable.b.node][cable.a.node];
  }
  return neighbours;
}

class NeighbourMatcher {
 public:
  NeighbourMatcher(const Fabric& expected, const Fabric& actual, Matching& matching)
      : expected_(expected),
        actual_(actual),
        ours_(neighbours_in(expected)),
        theirs_(neighbours_in(actual)),
        given_(matching),
        matching_(matching) {}

  /// Pairs the neighbours of the given pairs where only one partner fits best, then walks on from everywhere.
  void grow() {
    for (const NodeId id : ours_.ids()) {
      if (const auto best = matching_.to_actual[id] ? Choice{} : best_free(id); best.partner && !best.tied)
        matching_.pair(id, *best.partner);
    }
    std::vector<NodeId> stack;
    for (const NodeId id : ours_.ids()) stack.push_back(id);
    while (!stack.empty()) {
      const NodeId id = stack.back();
      stack.pop_back();
      const auto partner = matching_.to_actual[id] ? std::nullopt : best_free(id).partner;
      if (!partner) continue;
      matching_.pair(id, *partner);
      for (const auto& [next, cables] : ours_[id]) {
        if (!matching_.to_actual[next]) stack.push_back(next);
      }
    }
  }

  /// Says whether any partner changed.
  bool exchange() {
    bool changed = false;
    for (const NodeId id : ours_.ids()) {
      if (given_.to_actual[id] || !matching_.to_actual[id]) continue;
      const NodeId present = *matching_.to_actual[id];
      auto votes = votes_for(id);
      const unsigned held = votes[present];
      for (const auto& [partner, weight] : votes) {
        const auto holder = matching_.to_expected[partner];
        if (weight <= held || given_.to_expected[partner]) continue;
        auto others = holder ? votes_for(*holder) : std::map<NodeId, unsigned>();
        if (weight + others[present] <= held + others[partner]) continue;
        matching_.to_expected[present].reset();
        if (holder) matching_.pair(*holder, present);
        matching_.pair(id, partner);
        changed = true;
        break;
      }
    }
    return changed;
  }

 private:
  struct Choice {
    std::optional<NodeId> partner;
    bool tied = false;
  };

  /// How many of the node's cables each possible partner would explain.
  std::map<NodeId, unsigned> votes_for(NodeId node) const {
    std::map<NodeId, unsigned> votes;
    for (const auto& [neighbour, cables] : ours_[node]) {
      if (!matching_.to_actual[neighbour]) continue;
      for (const auto& [candidate, theirs] : theirs_[*matching_.to_actual[neighbour]]) {
        if (actual_.node(candidate).kind == expected_.node(node).kind)
          votes[candidate] += std::min(cables, theirs);
      }
    }
    return votes;
  }

  Choice best_free(NodeId node) const {
    Choice choice;
    unsigned most = 0;
    for (const auto& [candidate, weight] : votes_for(node)) {
      if (matching_.to_expected[candidate] || weight < most) continue;
      choice = weight == most ? Choice{choice.partner, true} : Choice{candidate};
      most = weight;
    }
    return choice;
  }

  const Fabric& expected_;
  const Fabric& actual_;
  Neighbours ours_;
  Neighbours theirs_;
  Matching given_;
  Matching& matching_;
};

}  // namespace

void match_by_neighbours(const Fabric& expected, const Fabric& actual, Matching& matching) {
  constexpr unsigned max_rounds = 8;
  NeighbourMatcher matcher(expected, actual, matching);
  matcher.grow();
  for (unsigned round = 0; round < max_rounds && matcher.exchange(); ++round) matcher.grow();
}

}  // namespace weft::compare
