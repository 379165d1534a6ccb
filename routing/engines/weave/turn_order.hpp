#pragma once

#include "routing/engines/weave/lane_graph.hpp"
#include "routing/engines/weave/loads.hpp"
#include "routing/engines/weave/turn_pairs.hpp"

namespace weft::algorithms::weave {

/// The turns of a routing, in an order that its routes follow. Where the turns form cycles there is no such
/// order; then as few host routes as a greedy search can manage go against it.
class TurnOrder {
 public:
  /// Without `loads`, all turns count alike.
  TurnOrder(const Turns& turns, const TurnPairs& pairs, const Loads* loads = nullptr);

  bool has_cycles() const { return has_cycles_; }

  /// Gives each turn the lowest lane that closes no cycle with the turns before it. True if that admits every
  /// route.
  bool choose_lanes(LaneGraph& graph) const;
  /// Admits what fits of the routes, first where they follow the order. All turns must have lanes.
  void admit_what_fits(LaneGraph& graph) const;
  /// For routes that are known to fit a graph that is clear.
  void admit_all(LaneGraph& graph) const;

 private:
  bool is_before(Turn earlier, Turn turn) const {
    return place_[turns_.id(earlier)] <= place_[turns_.id(turn)];
  }

  template <class Visit>
  void for_each_held(Turn turn, const Visit& visit) const;

  const Turns& turns_;
  const TurnPairs& pairs_;
  std::vector<Turn> order_;
  IdVector<TurnId, std::uint32_t> place_;  // from 1; 0 for entries
  bool has_cycles_ = false;
};

}  // namespace weft::algorithms::weave
