#pragma once

#include <cstdint>
#include <vector>

#include "routing/tables.hpp"

namespace weft::algorithms::weave {

/// A packet comes into a switch by one channel and leaves by another. No route goes back over the cable that
/// it came by, so that turn stands for the packets that start at the switch: the *entry* of `out`.
struct Turn {
  ChannelId in{};
  ChannelId out{};
  bool operator==(const Turn&) const = default;
};

enum class TurnId : std::uint32_t {};

/// Numbers all turns, and holds the switch graph as compact arrays.
///
/// The channels that leave a switch have slots from 0 up, and each that enters it has the slot of its
/// reverse. The turns into one channel have consecutive numbers, by slot.
class Turns {
 public:
  explicit Turns(const SwitchGraph& source);

  std::size_t count() const { return count_; }
  TurnId first_into(ChannelId out) const { return TurnId{links_[out].first_turn}; }
  TurnId id(Turn turn) const { return TurnId{links_[turn.out].first_turn + slot_in(turn.in)}; }
  Turn entry(ChannelId out) const { return {reverse(out), out}; }
  bool is_entry(Turn turn) const { return turn.in == reverse(turn.out); }

  SwitchId from(ChannelId channel) const { return SwitchId{links_[channel].from}; }
  SwitchId to(ChannelId channel) const { return SwitchId{links_[channel].to}; }
  ChannelId reverse(ChannelId channel) const { return links_[channel].reverse; }
  PortNumber port(ChannelId channel) const { return links_[channel].port; }
  PortNumber far_port(ChannelId channel) const { return links_[channel].far_port; }
  unsigned slot_in(ChannelId channel) const { return links_[channel].slot_in; }

  IdRange<ChannelId> leaving(SwitchId at) const { return graph.channels_from(at); }
  /// The channel that enters a switch at a slot.
  ChannelId entering(SwitchId at, unsigned slot) const { return reverse(leaving(at)[slot]); }

  const SwitchGraph& graph;

 private:
  struct Link {
    std::uint32_t first_turn;
    ChannelId reverse;
    std::uint16_t from;
    std::uint16_t to;
    std::uint8_t slot_in;
    PortNumber port;
    PortNumber far_port;
  };

  IdVector<ChannelId, Link> links_;
  std::size_t count_ = 0;
};

}  // namespace weft::algorithms::weave
