#pragma once

#include "routing/paths/forwarding.hpp"

namespace weft::paths {

/// All that the switches may do with packets for one LID, by static ports and port groups. It is scratch
/// state that one thread reuses.
class ChoiceGraph {
 public:
  explicit ChoiceGraph(const Forwarding& forwarding);

  /// Takes time linear in the channels. `owner` must hang on a switch.
  void grow(const Endpoint& owner, Lid lid);
  /// Whether another LID has the same ways at each switch that `is_shared`, as the hosts of a leaf often do.
  bool stands_for(const Endpoint& owner, Lid lid) const;

  /// The channels that the switch may choose.
  std::span<const ChannelId> ways(SwitchId at) const {
    return {ways_.data() + first_[raw(at)], ways_.data() + first_[raw(at) + 1]};
  }
  /// Whether the switch has hosts or a group, or gets packets from one that has.
  bool is_shared(SwitchId at) const { return states_[at].is_shared; }
  /// Whether some choices from there on lead to a dead end or into a forwarding loop.
  bool may_lose(SwitchId at) const { return states_[at].may_lose; }
  bool may_loop(SwitchId at) const { return states_[at].open_ways > 0; }
  /// Has `may_lose` hold for the switch, and for all that can send to it.
  void mark_loss(SwitchId at);

  /// The switches that cannot loop, each after all that it may send to.
  const std::vector<SwitchId>& order() const { return order_; }
  /// The choices that lead neither to a switch nor to the destination.
  const std::vector<SwitchPort>& dead_ends() const { return dead_ends_; }
  /// The choices of one forwarding loop, or none.
  std::vector<SwitchPort> loop() const;

 private:
  struct State {
    std::uint16_t open_ways = 0;  // to switches that are not in `order_`
    bool is_shared = false;
    bool may_lose = false;
  };

  template <class Visit>
  void for_each_feeder(SwitchId at, const Visit& visit) const;
  void find_shared();

  const Forwarding* forwarding_;
  const SwitchGraph* graph_;
  Lid lid_ = no_lid;
  SwitchId root_ = no_switch;
  bool ends_at_root_ = false;  // the last switch has no choice but to deliver
  std::vector<std::uint32_t> first_;
  std::vector<ChannelId> ways_;
  IdVector<ChannelId, std::uint8_t> feeds_;  // whether the channel's reverse is a way
  IdVector<SwitchId, State> states_;
  std::vector<SwitchId> order_;
  std::vector<SwitchId> stack_;
  std::vector<SwitchPort> dead_ends_;
};

}  // namespace weft::paths
