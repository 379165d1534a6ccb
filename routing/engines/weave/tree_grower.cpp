#include "routing/engines/weave/tree_grower.hpp"

#include <algorithm>

namespace weft::weave {

TreeGrower::TreeGrower(const Problem& problem, const LaneMasks& masks)
    : problem_(problem), masks_(masks), unrestricted_(max_ports, every_lane) {
  for (const ChannelId id : problem.adjacency.channel)
    incoming_.push_back(problem.graph.channels()[id].reverse);
}

const OrderedTree& TreeGrower::grow(const OrderedTree& earlier, const IdVector<ChannelId, float>& cost) {
  state_.assign(earlier.steps.size(), {});
  tree_.steps = earlier.steps;
  constexpr int patient_rounds = 8;
  int round = 0;
  do {
    grow_around_pins(earlier.order[0], cost);
  } while (pin_stranded(earlier, ++round <= patient_rounds));
  return tree_;
}

void TreeGrower::grow_around_pins(SwitchId root, const IdVector<ChannelId, float>& cost) {
  tree_.hops.assign(state_.size(), unreached);
  tree_.hops[root] = 0;
  tree_.order.assign(1, root);
  state_[root] = {0, every_lane, no_channel};
  // A switch's choice is final by the time it is taken: all that are a hop nearer come before it.
  for (std::size_t i = 0; i < tree_.order.size(); ++i) {
    if (tree_.order.size() == state_.size() && tree_.hops[tree_.order[i]] == tree_.hops[tree_.order.back()])
      break;
    offer_neighbours(tree_.order[i], cost);
  }
}

void TreeGrower::offer_neighbours(SwitchId parent, const IdVector<ChannelId, float>& cost) {
  const Adjacency& adjacency = problem_.adjacency;
  const std::size_t first = adjacency.first[raw(parent)];
  const std::size_t count = adjacency.first[raw(parent) + 1] - first;
  const std::uint16_t hops = tree_.hops[parent] + 1;
  const LaneMask* turn_lanes = hops == 1 ? unrestricted_.data() : masks_.into(tree_.steps[parent].channel);
  const State onward = state_[parent];
  for (std::size_t i = 0; i < count; ++i) {
    const SwitchId child{adjacency.neighbour[first + i]};
    const LaneMask lanes = onward.lanes & turn_lanes[i];
    if (tree_.hops[child] < hops || lanes == 0) continue;
    const ChannelId channel = incoming_[first + i];
    State& state = state_[child];
    if (state.pinned != no_channel && state.pinned != channel) continue;
    const float offer = onward.cost + cost[channel];
    if (tree_.hops[child] == unreached) {
      tree_.hops[child] = hops;
      tree_.order.push_back(child);
    } else if (offer >= state.cost) {
      continue;
    }
    state.cost = offer;
    state.lanes = lanes;
    tree_.steps[child] = {channel, parent};
  }
}

bool TreeGrower::pin_stranded(const OrderedTree& earlier, bool patient) {
  const SwitchId root = earlier.order[0];
  bool any = false;
  const auto pin_path = [&](SwitchId at) {
    for (; at != root && state_[at].pinned == no_channel; at = earlier.steps[at].next) {
      state_[at].pinned = earlier.steps[at].channel;
      any = true;
    }
  };

  const auto stranded = [&](SwitchId at) {
    return tree_.hops[at] > earlier.hops[at] &&
           (tree_.hops[at] == unreached || problem_.graph.hosts_at(at) > 0);
  };
  for (const SwitchId at : earlier.order) {
    // Pinning the earlier next hop often frees a switch too, so with patience it waits a round.
    if (stranded(at) && !(patient && stranded(earlier.steps[at].next))) pin_path(at);
  }
  if (any) return true;
  for (const SourceGroups::Group& group : problem_.multihomed()) {
    LaneMask shared = every_lane;
    for (const SwitchId at : group.switches)
      shared &= tree_.hops[at] == unreached ? every_lane : state_[at].lanes;
    if (shared != 0) continue;
    for (const SwitchId at : group.switches) {
      if (tree_.hops[at] != unreached) pin_path(at);
    }
  }
  return any;
}

}  // namespace weft::weave
