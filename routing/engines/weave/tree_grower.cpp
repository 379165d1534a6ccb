#include "routing/engines/weave/tree_grower.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace weft::algorithms::weave {
namespace {

constexpr std::int32_t no_offer = INT32_MAX;
constexpr std::int32_t settled = -1;
constexpr std::int32_t slot_bits = 0xFF;

/// The part of a route that no longer counts on the next channel that it shares with a path. From 0.5 to 1
/// the bandwidth is much the same, and the peak load rises.
constexpr float shared_discount = 0.6F;

}  // namespace

TreeGrower::TreeGrower(const Loads& loads, const LaneGraph* lanes, const ForwardingTables& tables,
                       float inertia)
    : turns_(*loads.turns),
      loads_(loads),
      lanes_(lanes),
      tables_(tables),
      inertia_(inertia),
      unrestricted_(max_ports, LaneGraph::any_lane),
      cost_(turns_.graph.switch_count()),
      pinned_(cost_.size(), no_channel),
      same_path_(cost_.size()) {
  for (const ChannelId id : turns_.graph.channels().ids()) {
    neighbour_.push_back(raw(turns_.to(id)));
    slot_back_.push_back(static_cast<Offer>(turns_.slot_in(id)));
  }
}

void TreeGrower::grow(const Target& target, const RouteTree& present, const RouteTree& fallback,
                      RouteTree& tree) {
  target_ = &target;
  present_ = &present;
  tree_ = &tree;
  constexpr int patient_rounds = 8;
  int round = 0;
  do {
    grow_round_pins();
  } while (lanes_ != nullptr && pin_stranded(fallback, ++round <= patient_rounds));
  for (; !pins_.empty(); pins_.pop_back()) pinned_[pins_.back()] = no_channel;
  tree.count_routes(turns_.graph, target);
}

void TreeGrower::grow_round_pins() {
  const SwitchId root = target_->root;
  std::vector<SwitchId>& order = tree_->order;
  tree_->branches.assign(cost_.size(), {});
  best_offer_.assign(cost_.size(), no_offer);
  order.resize(cost_.size() + 1);
  order[0] = root;
  found_ = 1;
  tree_->branches[root].hops = 0;
  best_offer_[root] = settled;
  cost_[root] = 0;
  same_path_[root] = UINT64_MAX;
  std::size_t level_start = 0;
  for (std::uint16_t hops = 1; level_start < found_ && found_ < cost_.size(); ++hops) {
    const std::size_t level_end = found_;
    for (std::size_t i = level_start; i < level_end; ++i) make_offers(order[i]);
    std::size_t kept = level_start = level_end;
    for (std::size_t i = level_end; i < found_; ++i) {
      settle(order[i], hops);
      if (best_offer_[order[i]] == settled) order[kept++] = order[i];
    }
    found_ = kept;
  }
  order.resize(found_);
}

/// Offers each neighbour the path through `parent`. The first loop is one that compilers turn into vector
/// code.
void TreeGrower::make_offers(SwitchId parent) {
  const IdRange<ChannelId> leaving = turns_.leaving(parent);
  const std::size_t count = leaving.size();
  if (count == 0) return;
  const ChannelId out = tree_->branches[parent].out;
  const bool is_root = out == no_channel;
  const ChannelId second = is_root ? no_channel : tree_->second(parent);
  const bool is_free = is_root || lanes_ == nullptr;
  const LaneGraph::LaneSet* lane = is_free ? unrestricted_.data() : lanes_->lanes_into(out);
  const LaneGraph::LaneSet open =
      is_free || second == no_channel ? LaneGraph::any_lane : lanes_->lanes_before({out, second});
  const std::int32_t* shared = &loads_.through[turns_.first_into(is_root ? leaving[0] : out)];
  const float discount = is_root ? 0 : shared_discount * (*loads_.weights)[out];
  const float* load = &loads_.arriving[leaving[0]];
  const Offer* slot = &slot_back_[leaving[0]];
  const float onward = cost_[parent];

  std::array<Offer, max_ports> offers;
  for (std::size_t i = 0; i < count; ++i) {
    const auto cost = std::bit_cast<Offer>(onward + load[i] - discount * static_cast<float>(shared[i]));
    const Offer barred = (lane[i] & open) == 0 ? no_offer : 0;
    offers[i] = (std::max(cost, 0) & ~slot_bits) | slot[i] | barred;
  }
  const std::uint16_t* neighbour = &neighbour_[leaving[0]];
  Offer* const best = best_offer_.data();
  SwitchId* const order = tree_->order.data();
  std::size_t found = found_;
  for (std::size_t i = 0; i < count; ++i) {
    const Offer before = best[neighbour[i]];
    const Offer offer = std::min(before, offers[i]);
    best[neighbour[i]] = offer;
    order[found] = SwitchId{neighbour[i]};
    found += static_cast<std::size_t>(before == no_offer) & static_cast<std::size_t>(offer != no_offer);
  }
  found_ = found;
}

/// Takes the best offer, unless the present channel is as cheap without the target's own routes. A pinned
/// switch waits for its own channel.
void TreeGrower::settle(SwitchId at, std::uint16_t hops) {
  const Offer offer = std::exchange(best_offer_[at], no_offer);
  Choice best{turns_.leaving(at)[offer & slot_bits], std::bit_cast<float>(offer | slot_bits)};
  if (const ChannelId pin = pinned_[at]; pin != no_channel) {
    if (!may_take(pin, hops)) return;
    best = {pin, cost_over(pin)};
  } else {
    if (const ChannelId present = present_->branches[at].out; may_take(present, hops)) {
      if (const float cost = cost_over(present); cost * (1 - inertia_) <= best.cost) best = {present, cost};
    }
    if (target_->offset > 0 && turns_.graph.hosts_at(at) > 0 && lids_on_same_path(best.out) != 0)
      best = new_path(at, hops, best);
  }
  if (target_->offset > 0) same_path_[at] = lids_on_same_path(best.out);
  best_offer_[at] = settled;
  cost_[at] = best.cost;
  tree_->branches[at] = {best.out, 0, neighbour_[best.out], hops};
}

bool TreeGrower::may_take(ChannelId out, std::uint16_t hops) const {
  const SwitchId next{neighbour_[out]};
  const RouteTree::Branch& onward = tree_->branches[next];
  return onward.hops + 1 == hops &&
         (hops == 1 || lanes_ == nullptr || lanes_->may_start(out, onward.out, tree_->second(next)));
}

float TreeGrower::cost_over(ChannelId out) const {
  const RouteTree::Branch& present = present_->branches[turns_.from(out)];
  const std::uint32_t own = present.out == out ? present.routes : 0;
  const SwitchId next{neighbour_[out]};
  float cost = cost_[next] + static_cast<float>(loads_.routes[out] - own) * (*loads_.weights)[out];
  if (const ChannelId second = tree_->branches[next].out; second != no_channel) {
    const std::int64_t shared = std::int64_t{loads_.through[turns_.id({out, second})]} -
                                (present_->branches[next].out == second ? own : 0);
    cost -= shared_discount * (*loads_.weights)[second] * static_cast<float>(shared);
  }
  return std::max(cost, 0.0F);
}

std::uint64_t TreeGrower::lids_on_same_path(ChannelId out) const {
  return same_path_[turns_.to(out)] &
         lower_lids_by_port(tables_, *target_, turns_.from(out), turns_.port(out));
}

/// The cheapest path that the fewest lower LIDs of the port take.
TreeGrower::Choice TreeGrower::new_path(SwitchId at, std::uint16_t hops, Choice best) const {
  int fewest = std::popcount(lids_on_same_path(best.out));
  for (const ChannelId out : turns_.leaving(at)) {
    if (!may_take(out, hops)) continue;
    const std::pair rating(std::popcount(lids_on_same_path(out)), cost_over(out));
    if (rating >= std::pair(fewest, best.cost)) continue;
    fewest = rating.first;
    best = {out, rating.second};
  }
  return best;
}

bool TreeGrower::pin_stranded(const RouteTree& fallback, bool patient) {
  const auto stranded = [&](SwitchId at) {
    const std::uint16_t hops = tree_->branches[at].hops;
    return hops > fallback.branches[at].hops &&
           (hops == RouteTree::unreached || turns_.graph.hosts_at(at) > 0);
  };
  const std::size_t before = pins_.size();
  for (const SwitchId start : fallback.senders()) {
    // Pinning the next switch often frees this one too, so with patience it waits a round.
    if (!stranded(start) || (patient && stranded(fallback.next(start)))) continue;
    for (SwitchId at = start; at != target_->root && pinned_[at] == no_channel; at = fallback.next(at)) {
      pinned_[at] = fallback.branches[at].out;
      pins_.push_back(at);
    }
  }
  return pins_.size() > before;
}

}  // namespace weft::algorithms::weave
