// Pairs the nodes of two fabrics by their place in the cabling, tolerating some wrong cables.
//
// Port numbers make this far easier than graph isomorphism: one pair of nodes proposes a pair across each of
// their ports. The matching grows from the pairs that exist, best supported proposal first, and is then
// corrected wherever a node's neighbours outvote its partner. Without a pair to start from, a walk around a
// switch of one fabric is replayed from every switch of the other. It is a heuristic and runs on one thread.
#include <algorithm>
#include <map>
#include <queue>

#include "topologies/compare/matching.hpp"
#include "topologies/graph/breadth_first.hpp"

namespace weft::compare {
namespace {

class CablingMatcher {
 public:
  CablingMatcher(const Fabric& expected, const Fabric& actual, const Matching& given)
      : expected_(expected), actual_(actual), given_(given) {}

  Matching extended(Matching matching) const {
    constexpr unsigned max_rounds = 8;
    grow(matching);
    for (unsigned round = 0; round < max_rounds && correct(matching); ++round) grow(matching);
    return matching;
  }

  std::size_t agreement(const Matching& matching) const {
    std::size_t ends = 0;
    for (const NodeId id : expected_.nodes().ids()) ends += agreeing_cables(expected_, actual_, matching, id);
    return ends;
  }

  /// The free switch whose surroundings are most like those of `anchor`.
  std::optional<NodeId> most_alike(NodeId anchor) const {
    const std::vector<PortRef> walk = walk_from(anchor);
    IdVector<NodeId, std::optional<NodeId>> image(expected_.nodes().size());
    std::optional<NodeId> best;
    std::size_t best_score = 0;
    for (const SwitchId id : actual_.graph().switches()) {
      const NodeId candidate = actual_.graph().node_of(id);
      if (given_.to_expected[candidate]) continue;
      for (const PortRef step : walk) image[expected_.peer(step)->node].reset();
      image[anchor] = candidate;
      const std::size_t score = replay(walk, image);
      if (!best || score > best_score) std::tie(best, best_score) = std::pair(candidate, score);
    }
    return best;
  }

 private:
  struct Proposal {
    NodeId expected;
    NodeId actual;
    unsigned weight;  // 2 if the far port is the same too
  };

  std::optional<Proposal> propose(PortRef from, NodeId partner) const {
    const auto ours = expected_.peer(from);
    const auto theirs = actual_.peer({partner, from.port});
    if (!ours || !theirs || expected_.node(ours->node).kind != actual_.node(theirs->node).kind)
      return std::nullopt;
    return Proposal{ours->node, theirs->node, ours->port == theirs->port ? 2U : 1U};
  }

  void grow(Matching& matching) const {
    std::map<std::pair<NodeId, NodeId>, unsigned> votes;
    std::priority_queue<std::tuple<unsigned, NodeId, NodeId>> queue;
    const auto is_free = [&](NodeId ours, NodeId theirs) {
      return !matching.to_actual[ours] && !matching.to_expected[theirs];
    };
    const auto vote_around = [&](NodeId node) {
      for (const PortNumber port : expected_.node(node).external_ports()) {
        const auto proposal = propose({node, port}, *matching.to_actual[node]);
        if (!proposal || !is_free(proposal->expected, proposal->actual)) continue;
        queue.emplace(votes[{proposal->expected, proposal->actual}] += proposal->weight, proposal->expected,
                      proposal->actual);
      }
    };
    for (const NodeId id : expected_.nodes().ids()) {
      if (matching.to_actual[id]) vote_around(id);
    }
    while (!queue.empty()) {
      const auto [weight, ours, theirs] = queue.top();
      queue.pop();
      if (!is_free(ours, theirs)) continue;
      matching.pair(ours, theirs);
      vote_around(ours);
    }
  }

  /// A switch's hosts do not vote for it, unless they were given: their partners were derived from its own.
  std::map<NodeId, unsigned> votes_for(NodeId node, const Matching& matching) const {
    std::map<NodeId, unsigned> votes;
    for (const PortNumber port : expected_.node(node).external_ports()) {
      const auto peer = expected_.peer({node, port});
      if (!peer || !matching.to_actual[peer->node]) continue;
      if (!expected_.node(peer->node).is_switch() && !given_.to_actual[peer->node]) continue;
      if (const auto proposal = propose(*peer, *matching.to_actual[peer->node]))
        votes[proposal->actual] += proposal->weight;
    }
    return votes;
  }

  /// Gives each outvoted node the partner that its neighbours propose; says whether any changed.
  bool correct(Matching& matching) const {
    bool changed = false;
    for (const NodeId id : expected_.nodes().ids()) {
      if (given_.to_actual[id]) continue;
      auto votes = votes_for(id, matching);
      if (votes.empty()) continue;
      const auto [best, weight] =
          *std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; });
      const auto present = matching.to_actual[id];
      if (given_.to_expected[best] || (present && votes[*present] == weight)) continue;
      if (const auto holder = matching.to_expected[best]) {
        if (votes_for(*holder, matching)[best] >= weight) continue;
        matching.to_actual[*holder].reset();
      }
      if (present) matching.to_expected[*present].reset();
      matching.pair(id, best);
      changed = true;
    }
    return changed;
  }

  /// The ports that lead to switches, breadth first.
  std::vector<PortRef> walk_from(NodeId anchor) const {
    constexpr std::size_t max_steps = 2048;
    const SwitchGraph& graph = expected_.graph();
    graphs::BreadthFirst search(graph.switch_count());
    std::vector<PortRef> walk;
    for (const SwitchId at : search.spread(graph.switch_of(anchor), graphs::over_channels(graph))) {
      if (walk.size() >= max_steps) break;
      for (const ChannelId id : graph.channels_from(at))
        walk.push_back({graph.node_of(at), graph.channels()[id].port});
    }
    return walk;
  }

  std::size_t replay(const std::vector<PortRef>& walk, IdVector<NodeId, std::optional<NodeId>>& image) const {
    std::size_t score = 0;
    for (const PortRef step : walk) {
      const auto proposal = image[step.node] ? propose(step, *image[step.node]) : std::nullopt;
      if (!proposal) continue;
      if (!image[proposal->expected]) image[proposal->expected] = proposal->actual;
      if (image[proposal->expected] == proposal->actual) score += proposal->weight;
    }
    return score;
  }

  const Fabric& expected_;
  const Fabric& actual_;
  const Matching& given_;
};

}  // namespace

void match_by_cabling(const Fabric& expected, const Fabric& actual, Matching& matching) {
  const CablingMatcher matcher(expected, actual, matching);
  Matching best = matcher.extended(matching);
  const SwitchGraph& graph = expected.graph();
  const bool started =
      std::ranges::any_of(best.to_actual, [](const auto& partner) { return partner.has_value(); });
  const std::size_t anchors = started ? 0 : std::min<std::size_t>(graph.switch_count(), 5);
  std::size_t best_agreement = 0;
  for (std::size_t i = 0; i < anchors && best_agreement < 2 * expected.cables().size(); ++i) {
    const NodeId anchor = graph.node_of(graph.switches()[i * graph.switch_count() / anchors]);
    const auto partner = matcher.most_alike(anchor);
    if (!partner) break;
    Matching trial = matching;
    trial.pair(anchor, *partner);
    trial = matcher.extended(std::move(trial));
    if (const std::size_t agreement = matcher.agreement(trial); agreement > best_agreement) {
      best = std::move(trial);
      best_agreement = agreement;
    }
  }
  matching = std::move(best);
}

}  // namespace weft::compare
