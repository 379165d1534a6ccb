// A topological sort that, when every turn waits for another, goes on with the one for which the smallest
// share of its routes still waits (after Eades, Lin and Smyth, "A fast and effective heuristic for the
// feedback arc set problem", 1993).

#include "routing/engines/weave/turn_order.hpp"

#include <functional>
#include <queue>
#include <tuple>

namespace weft::algorithms::weave {
namespace {

/// The turns that are not yet in the order.
class Unsorted {
 public:
  Unsorted(const Turns& turns, const TurnPairs& pairs, const Loads* loads)
      : turns_(turns), pairs_(pairs), loads_(loads), taken_(pairs.turns_taken()), waits_(turns.count()) {
    for (const Turn turn : taken_) {
      Wait& wait = waits_[turns.id(turn)];
      pairs.for_each_before(turn, [&](Turn earlier) {
        if (!turns.is_entry(earlier)) wait = {wait.turns + 1, wait.share + share_of(earlier)};
      });
      if (wait.turns == 0) ready_.push_back(turn);
    }
  }

  /// Returns the order, and whether any turn had to go before one that it follows.
  std::pair<std::vector<Turn>, bool> sort() && {
    for (std::size_t next = 0; next < taken_.size(); ++next) {
      if (next == ready_.size()) ready_.push_back(least_held_back());
      release_after(ready_[next]);
    }
    return {std::move(ready_), stuck_};
  }

 private:
  struct Wait {
    int turns = 0;
    float share = 0;
  };
  using Candidate = std::tuple<float, ChannelId, ChannelId>;

  /// The share of a channel's routes that come by `turn`, which stands in for their share of each next turn.
  float share_of(Turn turn) const {
    if (loads_ == nullptr) return 1;
    return (static_cast<float>(loads_->through[turns_.id(turn)]) + 0.1F) /
           (static_cast<float>(loads_->routes[turn.out]) + 1);
  }

  void offer(Turn turn) { candidates_.emplace(waits_[turns_.id(turn)].share, turn.in, turn.out); }

  Turn least_held_back() {
    if (!std::exchange(stuck_, true)) {
      for (const Turn turn : taken_) {
        if (waits_[turns_.id(turn)].turns > 0) offer(turn);
      }
    }
    for (;; candidates_.pop()) {
      const auto [share, in, out] = candidates_.top();
      if (std::exchange(waits_[turns_.id({in, out})].turns, 0) > 0) return {in, out};
    }
  }

  void release_after(Turn turn) {
    for (const ChannelId out : turns_.leaving(turns_.to(turn.out))) {
      const Turn later{turn.out, out};
      if (!pairs_.has(turn, later)) continue;
      Wait& wait = waits_[turns_.id(later)];
      if (wait.turns == 0) continue;
      wait = {wait.turns - 1, wait.share - share_of(turn)};
      if (wait.turns == 0) {
        ready_.push_back(later);
      } else if (stuck_) {
        offer(later);
      }
    }
  }

  const Turns& turns_;
  const TurnPairs& pairs_;
  const Loads* loads_;
  std::vector<Turn> taken_;
  IdVector<TurnId, Wait> waits_;
  std::vector<Turn> ready_;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> candidates_;
  bool stuck_ = false;
};

}  // namespace

TurnOrder::TurnOrder(const Turns& turns, const TurnPairs& pairs, const Loads* loads)
    : turns_(turns), pairs_(pairs), place_(turns.count()) {
  std::tie(order_, has_cycles_) = Unsorted(turns, pairs, loads).sort();
  for (std::size_t i = 0; i < order_.size(); ++i) place_[turns.id(order_[i])] = i + 1;
}

/// Visits the turns whose lanes packets hold as they come to `turn`. ibdmchk assumes that multicast comes in
/// on the lane that it leaves on. That is made safe too, so that its verdict agrees.
template <class Visit>
void TurnOrder::for_each_held(Turn turn, const Visit& visit) const {
  pairs_.for_each_before(turn, visit);
  if (pairs_.carries_multicast(turn)) visit(turn);
}

bool TurnOrder::choose_lanes(LaneGraph& graph) const {
  bool all_fit = !has_cycles_;
  std::vector<Turn> before;
  for (const Turn turn : order_) {
    before.clear();
    for_each_held(turn, [&](Turn earlier) {
      if (is_before(earlier, turn)) before.push_back(earlier);
    });
    all_fit = graph.place(turn, before) && all_fit;
  }
  return all_fit;
}

void TurnOrder::admit_all(LaneGraph& graph) const {
  for (const Turn turn : order_) for_each_held(turn, [&](Turn earlier) { graph.insist(earlier, turn); });
}

void TurnOrder::admit_what_fits(LaneGraph& graph) const {
  for (const bool in_order : {true, false}) {
    for (const Turn turn : order_) {
      for_each_held(turn, [&](Turn earlier) {
        if (is_before(earlier, turn) == in_order) graph.admit(earlier, turn);
      });
    }
  }
}

}  // namespace weft::algorithms::weave
