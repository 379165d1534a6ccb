#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "routing/engines/common/hub_labels.hpp"
#include "routing/engines/common/incremental_order.hpp"
#include "topologies/switch_graph.hpp"

namespace weft {

/// The turns that one lane allows, kept free of cycles. A turn goes from a channel to one that leaves its far
/// end. A channel's turns are a bit mask, so a search for a cycle costs time in proportion to the channels
/// that it meets, not the turns.
class AcyclicTurns {
 public:
  using Rank = IncrementalOrder::Rank;

  explicit AcyclicTurns(const SwitchGraph& graph);

  /// The answers that `admit` has given, which need no search. A turn is named by its first channel and the
  /// place of the second among those that leave its switch.
  struct Known {
    bool allows(ChannelId from, unsigned slot) const { return test(allowed, from, slot); }
    bool refuses(ChannelId from, unsigned slot) const { return test(refused, from, slot); }
    bool test(const std::uint64_t* masks, ChannelId from, unsigned slot) const {
      return (masks[raw(from) * words + slot / 64] >> (slot % 64) & 1) != 0;
    }

    const std::uint64_t* allowed;
    const std::uint64_t* refused;
    std::size_t words;
  };
  Known known() const { return {sides_[forward].turns.data(), refused_.data(), words_}; }

  bool allows(ChannelId from, ChannelId to) const {
    return known().allows(from, sides_[forward].junction[to].bit);
  }
  /// True for a turn that `admit` has refused. It is refused from then on, without a search.
  bool refuses(ChannelId from, ChannelId to) const {
    return known().refuses(from, sides_[forward].junction[to].bit);
  }

  /// Allows the turn unless that would close a cycle.
  bool admit(ChannelId from, ChannelId to);
  /// Turns that it helped to refuse may stay refused.
  void remove(ChannelId from, ChannelId to);

  /// Every allowed turn leads to a channel of higher rank.
  Rank rank(ChannelId channel) const { return order_.rank(raw(channel)); }

 private:
  friend IncrementalOrder;
  using Word = std::uint64_t;
  using Direction = IncrementalOrder::Direction;
  static constexpr Direction forward = IncrementalOrder::forward;
  static constexpr Direction backward = IncrementalOrder::backward;

  /// Where a channel's neighbours in one direction are, and its own place among its siblings.
  struct Junction {
    std::uint32_t first_channel;  // of the switch at that end
    std::uint16_t at;             // that switch
    std::uint8_t bit;             // this channel's bit in the masks at its other end
  };

  struct Side {
    IdVector<ChannelId, Junction> junction;
    std::vector<Word> turns;  // by channel
    std::vector<Word> met;    // by switch, during a search
    std::vector<std::uint32_t> words_met;
  };

  std::size_t word(ChannelId owner, unsigned bit) const { return raw(owner) * words_ + bit / 64; }
  void flip(std::vector<Word>& masks, Direction direction, ChannelId owner, ChannelId other);
  bool keeps_order(ChannelId from, ChannelId to);
  void start_search();
  template <Direction Way, class Meet>
  bool visit(IncrementalOrder::Vertex channel, const Meet& meet);

  std::size_t words_ = 1;
  std::array<Side, 2> sides_;
  std::vector<Word> refused_;
  IdVector<ChannelId, ChannelId> reverse_;
  IncrementalOrder order_;
  HubLabels hubs_;
  std::size_t visits_ = 0;
  ChannelId last_visited_{};
};

}  // namespace weft
