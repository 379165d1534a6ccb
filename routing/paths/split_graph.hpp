#pragma once

#include "routing/paths/forwarding.hpp"

namespace weft::paths {

/// The routes to all hosts, made small for traffic that is split over every choice.
///
/// In an intact tree a flow is spread over thousands of channels, but many of them always carry the same. One
/// LID therefore stands for all that have the same choices, one switch for all that no host can tell apart,
/// and one channel for the *bundle* between two such sets. Where cables or groups are uneven, each stands for
/// itself. Results are exact either way.
class SplitGraph {
 public:
  /// `forwarding` must outlive it.
  explicit SplitGraph(const Forwarding& forwarding);

  const SwitchGraph& graph() const { return forwarding_->graph(); }

  /// These two take the LIDs of hosts that hang on a switch.
  Lid stand_in(Lid lid) const { return lid_stand_ins_[lid]; }
  /// Whether every choice from that switch on leads to the LID.
  bool arrives(SwitchId from, Lid lid) const {
    const IdVector<SwitchId, bool>& lost = lost_from_[stand_in(lid)];
    return lost.empty() || !lost[from];
  }

  unsigned bundle_size(ChannelId stand_in) const {
    return parallel_[stand_in] * switches_alike_[graph().channels()[stand_in].from];
  }

  /// Calls `visit(bundle, next switch, share)` for each bundle that `at` sends to. `at` stands for itself, as
  /// switches with hosts and next switches do, and the LID arrives from it.
  template <class Visit>
  void for_each_way(SwitchId at, Lid lid, const Visit& visit) const {
    const PortChoices choices = forwarding_->choices(at, lid);
    const double each = 1.0 / static_cast<double>(choices.size());
    for (std::size_t i = 0; i < choices.size(); ++i) {
      const Exit exit = forwarding_->exit(at, choices[i]);
      if (exit.channel != no_channel && bundle_of_[exit.channel] == exit.channel)
        visit(exit.channel, switch_stand_ins_[exit.to], parallel_[exit.channel] * each);
    }
  }

 private:
  void find_bundles();
  void dissolve_bundles();
  /// Returns whether all LIDs treat the channels of each bundle alike.
  bool sort_lids();

  const Forwarding* forwarding_;
  IdVector<Lid, Lid> lid_stand_ins_;
  IdVector<Lid, IdVector<SwitchId, bool>> lost_from_;  // empty for a LID that always arrives
  IdVector<SwitchId, SwitchId> switch_stand_ins_;
  IdVector<SwitchId, unsigned> switches_alike_;
  IdVector<ChannelId, ChannelId> bundle_of_;
  IdVector<ChannelId, unsigned> parallel_;  // for the first of its bundle at a switch, how many there are
};

}  // namespace weft::paths
