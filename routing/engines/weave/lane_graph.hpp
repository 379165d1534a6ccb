#pragma once

#include <cstdint>
#include <span>

#include "routing/engines/common/incremental_order.hpp"
#include "routing/engines/common/up_down_paths.hpp"
#include "routing/engines/weave/turns.hpp"

namespace weft::algorithms::weave {

/// Which lane a turn tries first.
enum class LaneChoice {
  Lowest,     // takes few lanes
  Scattered,  // a lane above 0 by the channel that it comes from, which leaves the most routes possible
};

/// The lane of each turn, and the dependencies that routes may make, kept free of cycles.
///
/// A packet that takes a turn holds a buffer: the turn's lane of the channel out. It then waits for the
/// buffer of its next turn. Entries have lane 0. Any other turn gets a lane when it is first needed, and
/// keeps it.
///
/// A dependency is admitted, refused or not yet tried. Searches for routes may use all that is not refused,
/// from many threads; one thread then admits what they found, or learns what to refuse.
class LaneGraph {
 public:
  /// A bit for each lane, and the highest for the turns that have none yet.
  using LaneSet = std::uint16_t;
  static constexpr LaneSet any_lane = UINT16_MAX;

  LaneGraph(const Turns& turns, unsigned lanes, LaneChoice choice);
  /// One lane that admits all turns but those from a channel down to a channel up, and refuses those.
  static LaneGraph up_then_down(const Turns& turns, const SwitchRanks& ranks);

  /// By slot, the lane of each turn into `out`, or no bit if routes may not take that turn.
  const LaneSet* lanes_into(ChannelId out) const { return &lane_bit_[turns_->first_into(out)]; }
  /// The lanes of `turn.in` from which a packet may still take `turn`.
  LaneSet lanes_before(Turn turn) const { return ~refused_[turns_->id(turn)]; }

  // These three take the first channels of a route, of which `third` may be `no_channel`. They cover the
  // route's entry and first turn; the later turns are those of the routes that start further on.
  bool may_start(ChannelId first, ChannelId second, ChannelId third) const {
    const LaneSet open = third == no_channel ? any_lane : lanes_before({second, third});
    return (lane_bit_[turns_->id({first, second})] & open) != 0;
  }
  bool has_start(ChannelId first, ChannelId second, ChannelId third) const {
    const TurnId turn = turns_->id({first, second});
    return (admitted_[turn] & 1) != 0 &&
           (third == no_channel || (admitted_[turns_->id({second, third})] & lane_bit_[turn]) != 0);
  }
  /// After a refusal, `may_start` is false.
  bool admit_start(ChannelId first, ChannelId second, ChannelId third);

  /// Lets a packet that took `held` wait for `next`, unless that closes a cycle. Both must have lanes.
  bool admit(Turn held, Turn next);
  /// Gives a turn the lowest lane that can follow all the turns `before` it, and admits that. If there is
  /// none, it takes the lane that can follow the most and returns false.
  bool place(Turn turn, std::span<const Turn> before);
  /// As `admit`, for a dependency that is known to close no cycle. `next` gets a lane if it has none.
  void insist(Turn held, Turn next);
  /// Whether turns may still get a lane that none has yet. At first they may.
  void allow_new_lanes(bool allowed) { open_lanes_ = allowed ? lanes_ : lanes_used(); }
  /// Forgets all dependencies and refusals. Turns keep their lanes.
  void clear();

  bool has_lane(Turn turn) const { return lane_[turns_->id(turn)] != no_lane; }
  bool is_taken(Turn turn) const { return admitted_[turns_->id(turn)] != 0; }
  /// 0 for a turn that no route may take.
  unsigned lane(Turn turn) const { return admitted_[turns_->id(turn)] == 0 ? 0 : lane_[turns_->id(turn)]; }
  unsigned lanes_used() const;

 private:
  static constexpr std::uint8_t no_lane = max_lanes;
  class Edges;

  IncrementalOrder::Vertex buffer(ChannelId channel, unsigned lane) const {
    return raw(channel) * lanes_ + lane;
  }
  unsigned lane_to_try(Turn turn, unsigned attempt) const;
  void set_lane(Turn turn, unsigned lane);
  bool depend(unsigned held_lane, Turn next, std::size_t most_searched);
  bool admit_on_new_lane(Turn turn, ChannelId third);

  const Turns* turns_;
  unsigned lanes_;
  unsigned open_lanes_;
  LaneChoice choice_;
  IdVector<TurnId, std::uint8_t> lane_;
  IdVector<TurnId, LaneSet> lane_bit_;
  IdVector<TurnId, LaneSet> admitted_;  // this and the next hold lanes of the turn's channel in
  IdVector<TurnId, LaneSet> refused_;
  IncrementalOrder order_;
};

}  // namespace weft::algorithms::weave
