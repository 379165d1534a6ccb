#pragma once

#include <span>
#include <vector>

#include "routing/engines/weave/lane_masks.hpp"
#include "routing/engines/weave/ordered_tree.hpp"
#include "routing/engines/weave/problem.hpp"

namespace weft::weave {

/// Grows the tree of one destination so that every path fits a lane. Keep one a thread.
///
/// The tree grows a hop at a time, and each switch takes its cheapest way on that leaves it a lane. That can
/// strand a switch farther out. A stranded switch then pins the path that it had in an earlier, valid tree,
/// and the rest grows again around the pins. Each round pins more, so at worst the earlier tree comes back.
class TreeGrower {
 public:
  TreeGrower(const Problem& problem, const LaneMasks& masks);

  /// No host's path is longer than in `earlier`. The result lasts until the next call.
  const OrderedTree& grow(const OrderedTree& earlier, const IdVector<ChannelId, float>& cost);

 private:
  static constexpr std::uint16_t unreached = UINT16_MAX;

  struct State {
    float cost = 0;
    LaneMask lanes = 0;
    ChannelId pinned = no_channel;
  };

  void grow_around_pins(SwitchId root, const IdVector<ChannelId, float>& cost);
  void offer_neighbours(SwitchId parent, const IdVector<ChannelId, float>& cost);
  bool pin_stranded(const OrderedTree& earlier, bool patient);

  const Problem& problem_;
  const LaneMasks& masks_;
  std::vector<ChannelId> incoming_;  // the reverse of each entry of the adjacency
  std::vector<LaneMask> unrestricted_;
  IdVector<SwitchId, State> state_;
  OrderedTree tree_;
};

}  // namespace weft::weave
