#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "topologies/switch_graph.hpp"

namespace weft {

/// The turns that one lane allows, kept free of cycles. A turn goes from a channel to one that leaves its far
/// end.
///
/// Every channel has a rank, and allowed turns lead upward, so most new turns need no search. For the others
/// a search runs from both ends over the ranks in between, and whichever side runs out first is moved past
/// the other (after Haeupler, Kavitha, Mathew, Sen and Tarjan, "Incremental cycle detection, topological
/// ordering, and strong component maintenance", 2012). A channel's turns are a bit mask, so a search costs
/// time in proportion to the channels it meets, not the turns.
class AcyclicTurns {
 public:
  using Rank = std::int64_t;

  explicit AcyclicTurns(const SwitchGraph& graph);

  bool allows(ChannelId from, ChannelId to) const { return test(sides_[forward].turns, from, to); }
  /// True for a turn that `admit` has refused. It is refused from then on, without a search.
  bool refuses(ChannelId from, ChannelId to) const { return test(refused_, from, to); }

  /// Allows the turn unless that would close a cycle.
  bool admit(ChannelId from, ChannelId to);
  void remove(ChannelId from, ChannelId to);

  /// Forgets all turns, and from now on admits just those that lead upward in the present ranks.
  void clear_and_freeze();
  /// As above, with ranks that follow `order`, a permutation of the channels.
  void clear_and_freeze(const std::vector<ChannelId>& order);
  /// Lets ranks change again, and forgets all refusals.
  void thaw();

  /// Any set of turns that lead to higher ranks is free of cycles. Until frozen, channels may share a rank.
  Rank rank(ChannelId channel) const { return rank_[channel]; }

 private:
  using Word = std::uint64_t;
  enum Direction { forward, backward };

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
    std::vector<ChannelId> reached;
    std::size_t expanded = 0;
    Rank nearest_beyond = 0;  // the closest rank that the search met past its limit
  };

  std::size_t word(ChannelId owner, unsigned bit) const { return raw(owner) * words_ + bit / 64; }
  bool test(const std::vector<Word>& masks, ChannelId from, ChannelId to) const {
    const unsigned bit = sides_[forward].junction[to].bit;
    return (masks[word(from, bit)] >> (bit % 64) & 1) != 0;
  }
  void flip(std::vector<Word>& masks, Direction direction, ChannelId owner, ChannelId other);
  bool reorder(ChannelId from, ChannelId to);
  template <Direction Way>
  bool expand(Rank limit);
  bool move_past(Direction direction, Rank limit);

  std::vector<ChannelId> channels_by_rank() const;
  void rank_evenly(const std::vector<ChannelId>& order);

  bool frozen_ = false;
  std::size_t words_ = 1;
  std::array<Side, 2> sides_;
  std::vector<Word> refused_;
  IdVector<ChannelId, Rank> rank_;
  IdVector<ChannelId, ChannelId> reverse_;
  IdVector<ChannelId, std::uint8_t> reached_by_;  // 0, or 1 + the direction
};

}  // namespace weft
