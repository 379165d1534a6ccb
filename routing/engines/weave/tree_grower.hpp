#pragma once

#include <vector>

#include "routing/engines/weave/lane_graph.hpp"
#include "routing/engines/weave/loads.hpp"

namespace weft::algorithms::weave {

/// Finds new routes to one LID: the shortest that the lanes allow, and of those the cheapest. Keep one a
/// thread.
///
/// A path costs as much as the other routes that it meets. Routes to the same LID never compete in a
/// permutation, so they do not count, and one that shares a run of channels with the path counts less after
/// the first. The second rule gathers routes into bundles, as dimension order does, which raises bisection
/// bandwidth.
class TreeGrower {
 public:
  /// Without `lanes`, every turn is allowed. A switch keeps its channel unless another path is cheaper by the
  /// share `inertia`.
  TreeGrower(const Loads& loads, const LaneGraph* lanes, const ForwardingTables& tables, float inertia);

  /// `present` holds the target's routes as the loads count them. The lanes must admit those of `fallback`. A
  /// switch keeps its fallback path if the new tree would leave it none, or would leave its hosts a longer
  /// one.
  void grow(const Target& target, const RouteTree& present, const RouteTree& fallback, RouteTree& tree);

 private:
  /// A cost, less its lowest byte, and there the slot of the channel. Costs order as their bits do.
  using Offer = std::int32_t;
  struct Choice {
    ChannelId out;
    float cost;
  };

  void grow_round_pins();
  void make_offers(SwitchId parent);
  void settle(SwitchId at, std::uint16_t hops);
  bool may_take(ChannelId out, std::uint16_t hops) const;
  float cost_over(ChannelId out) const;
  std::uint64_t lids_on_same_path(ChannelId out) const;
  Choice new_path(SwitchId at, std::uint16_t hops, Choice best) const;
  bool pin_stranded(const RouteTree& fallback, bool patient);

  const Turns& turns_;
  const Loads& loads_;
  const LaneGraph* lanes_;
  const ForwardingTables& tables_;
  float inertia_;
  const Target* target_ = nullptr;
  const RouteTree* present_ = nullptr;
  RouteTree* tree_ = nullptr;
  std::size_t found_ = 0;

  IdVector<ChannelId, std::uint16_t> neighbour_;
  IdVector<ChannelId, Offer> slot_back_;
  std::vector<LaneGraph::LaneSet> unrestricted_;
  IdVector<SwitchId, Offer> best_offer_;
  IdVector<SwitchId, float> cost_;
  IdVector<SwitchId, ChannelId> pinned_;
  std::vector<SwitchId> pins_;
  IdVector<SwitchId, std::uint64_t>
      same_path_;  // a bit for each lower LID of the port that goes the same way
};

}  // namespace weft::algorithms::weave
