#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "routing/engines/weave/route_tree.hpp"

namespace weft::algorithms::weave {

/// Which turns follow each other in some route. If each turn had a lane to itself, these would be all the
/// dependencies.
class TurnPairs {
 public:
  explicit TurnPairs(const Turns& turns);

  /// Adds the routes of all switches to `targets`, in parallel.
  void add_routes(const ForwardingTables& tables, const Targets& targets);
  /// Adds multicast over a tree, given by one channel of each cable, from any of its switches.
  void add_multicast(const std::vector<ChannelId>& tree);

  bool has(Turn first, Turn second) const {
    const unsigned slot = turns_->slot_in(first.in);
    return (before_[raw(turns_->id(second)) * words_ + slot / 64] >> (slot % 64) & 1) != 0;
  }

  /// Calls `visit(earlier)` for each turn that `turn` follows.
  template <class Visit>
  void for_each_before(Turn turn, const Visit& visit) const {
    const Word* const words = &before_[raw(turns_->id(turn)) * words_];
    for (std::size_t w = 0; w < words_; ++w) {
      for (Word rest = words[w]; rest != 0; rest &= rest - 1)
        visit(Turn{turns_->entering(turns_->from(turn.in), 64 * w + std::countr_zero(rest)), turn.in});
    }
  }

  bool carries_multicast(Turn turn) const { return in_tree_[turn.in] && in_tree_[turn.out]; }

  /// The turns that routes take, other than entries.
  std::vector<Turn> turns_taken() const;

 private:
  using Word = std::uint64_t;

  void add(Turn first, ChannelId third);

  const Turns* turns_;
  std::size_t words_ = 1;
  std::vector<Word> before_;  // for each turn, a bit for the slot of each turn before it
  IdVector<ChannelId, bool> in_tree_;
};

}  // namespace weft::algorithms::weave
