// `switch_tiers` counts hops from the leaves, so one cable from a leaf to a core makes that core a spine.
// Here each switch then moves to the tier that suits the most of its cables.
#include "analysis/diagnosis/levels.hpp"

#include <algorithm>
#include <array>

namespace weft::diagnosis {
namespace {

constexpr unsigned most_tiers = 6;
constexpr unsigned most_vote_rounds = 8;

bool are_adjacent(unsigned a, unsigned b) {
  return a != graphs::no_tier && b != graphs::no_tier && (a + 1 == b || b + 1 == a);
}

class TierVote {
 public:
  TierVote(const SwitchGraph& graph, Levels& levels) : graph_(graph), levels_(levels), tiers_(levels.tiers) {}

  /// The switches with the most to gain move first, which spares their neighbours a move.
  void run() {
    count_again();
    for (unsigned round = 0; round < most_vote_rounds; ++round) {
      std::vector<std::pair<int, SwitchId>> moves;
      for (const SwitchId id : tiers_.ids()) {
        if (const unsigned best = best_tier(id); best != tiers_[id])
          moves.emplace_back(misfits(id, best) - misfits(id, tiers_[id]), id);
      }
      if (moves.empty()) break;
      std::ranges::sort(moves);
      for (const auto& [change, id] : moves) tiers_[id] = best_tier(id);
    }
    std::vector<SwitchId> too_low;
    for (const SwitchId id : tiers_.ids()) {
      if (belongs_two_tiers_up(id)) too_low.push_back(id);
    }
    for (const SwitchId id : too_low) tiers_[id] += 2;
  }

 private:
  /// Without hosts, a switch beside the leaves is one only if a leaf has two thirds of its cables.
  bool is_false_leaf(SwitchId id) const {
    if (graph_.hosts_at(id) > 0) return false;
    Bundles shared;
    for (const auto& [via, cables] : levels_.neighbours[raw(id)]) {
      for (const auto& [other, theirs] : levels_.neighbours[via]) {
        if (graph_.hosts_at(SwitchId{other}) > 0) shared[other] += std::min(cables, theirs);
      }
    }
    const unsigned own = cable_count(levels_.neighbours[raw(id)]);
    return !shared.empty() &&
           std::ranges::all_of(shared, [&](const auto& leaf) { return 3 * leaf.second < 2 * own; });
  }

  /// Counts up from the leaves, but one cable is not enough to reach a switch. A sparse pod is then reached
  /// from above, two tiers too high, and keeps its tiers.
  void count_again() {
    std::vector<SwitchId> leaves;
    for (const SwitchId id : tiers_.ids()) {
      if (tiers_[id] == 0 && !is_false_leaf(id)) leaves.push_back(id);
    }
    graphs::BreadthFirst search(tiers_.size());
    std::map<std::pair<std::uint32_t, unsigned>, unsigned> cables_from_tier;
    const auto over_two_cables = [&](SwitchId from, const auto& visit) {
      for (const auto& [to, cables] : levels_.neighbours[raw(from)]) {
        if ((cables_from_tier[{to, search.hops()[from]}] += cables) > 1) visit(SwitchId{to});
      }
    };
    for (const SwitchId id : search.spread(leaves, over_two_cables)) {
      if (tiers_[id] == 0 || search.hops()[id] == tiers_[id] + 1) tiers_[id] = search.hops()[id];
    }
  }

  int misfits(SwitchId id, unsigned tier) const {
    unsigned count = tier == 0 ? 0 : graph_.hosts_at(id);
    for (const auto& [to, cables] : levels_.neighbours[raw(id)])
      count += are_adjacent(tier, tiers_[SwitchId{to}]) ? 0 : cables;
    return static_cast<int>(count);
  }

  unsigned best_tier(SwitchId id) const {
    unsigned best = tiers_[id];
    if (best == graphs::no_tier) return best;
    for (unsigned tier = most_tiers; tier-- > 0;) {
      if (misfits(id, tier) < misfits(id, best)) best = tier;
    }
    return best;
  }

  bool has_cable_down(std::uint32_t id, unsigned tier) const {
    return std::ranges::any_of(levels_.neighbours[id], [&](const auto& bundle) {
      return tiers_[SwitchId{bundle.first}] + 1 == tier;
    });
  }

  /// A cable that skips two tiers fits as well as any. The switch's twins, which have two thirds of its
  /// cables, give it away, as most of them have no cable down from its tier.
  bool belongs_two_tiers_up(SwitchId id) const {
    const unsigned tier = tiers_[id], own = cable_count(levels_.neighbours[raw(id)]);
    if (tier == 0 || tier == graphs::no_tier) return false;
    Bundles above, shared;
    for (const auto& [via, cables] : levels_.neighbours[raw(id)]) {
      if (tiers_[SwitchId{via}] == tier + 1) above[via] = cables;
    }
    if (3 * cable_count(above) < 2 * own) return false;
    for (const auto& [via, cables] : above) {
      for (const auto& [other, theirs] : levels_.neighbours[via]) shared[other] += std::min(cables, theirs);
    }
    unsigned twins = 0, bare = 0;  // with the switch itself
    for (const auto& [other, cables] : shared) {
      if (3 * cables < 2 * std::max(own, cable_count(levels_.neighbours[other]))) continue;
      ++twins;
      bare += has_cable_down(other, tier) ? 0 : 1;
    }
    return twins > 1 && 2 * bare >= twins;
  }

  const SwitchGraph& graph_;
  const Levels& levels_;
  IdVector<SwitchId, unsigned>& tiers_;
};

double share_between_tiers(const SwitchGraph& graph, const Levels& levels) {
  const auto count = std::ranges::count_if(graph.channels(), [&](const Channel& channel) {
    return are_adjacent(levels.tiers[channel.from], levels.tiers[channel.to]);
  });
  return static_cast<double>(count) / static_cast<double>(std::max<std::size_t>(graph.channels().size(), 1));
}

/// A swap that joins two spines also joins two leaves.
bool are_spines_joined(const Levels& levels) {
  std::array<std::size_t, 2> switches{}, joined{};
  for (const SwitchId id : levels.tiers.ids()) {
    const unsigned tier = levels.tiers[id];
    if (tier == graphs::no_tier) continue;
    if (tier > 1) return false;
    ++switches[tier];
    joined[tier] += std::ranges::any_of(levels.neighbours[raw(id)], [&](const auto& bundle) {
      return levels.tiers[SwitchId{bundle.first}] == tier;
    });
  }
  return 2 * joined[1] > switches[1] && joined[1] > joined[0];
}

}  // namespace

Levels find_levels(const Fabric& fabric) {
  const SwitchGraph& graph = fabric.graph();
  Levels levels{Shape::Other, graphs::switch_tiers(fabric), std::vector<Bundles>(graph.switch_count()),
                std::vector<Bundles>(graph.switch_count())};
  for (const Channel& channel : graph.channels()) {
    if (channel.from != channel.to) ++levels.neighbours[raw(channel.from)][raw(channel.to)];
  }
  if (are_spines_joined(levels)) {
    levels.shape = Shape::JoinedTrees;
  } else if (share_between_tiers(graph, levels) >= 0.4) {
    TierVote(graph, levels).run();
    if (share_between_tiers(graph, levels) >= 0.75) levels.shape = Shape::Tree;
  }
  if (levels.shape == Shape::Other) return levels;
  for (const Channel& channel : graph.channels()) {
    if (levels.tiers[channel.from] != graphs::no_tier &&
        levels.tiers[channel.from] + 1 == levels.tiers[channel.to])
      ++levels.up[raw(channel.from)][raw(channel.to)];
  }
  return levels;
}

}  // namespace weft::diagnosis
