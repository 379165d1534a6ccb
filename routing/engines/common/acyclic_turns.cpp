#include "routing/engines/common/acyclic_turns.hpp"

#include <algorithm>
#include <bit>

namespace weft {

AcyclicTurns::AcyclicTurns(const SwitchGraph& graph)
    : order_(graph.channels().size()), hubs_(graph.channels().size()) {
  const auto first_at = [&](SwitchId at) { return raw(graph.channels_from(at)[0]); };
  for (const ChannelId id : graph.channels().ids()) {
    const Channel& channel = graph.channels()[id];
    reverse_.push_back(channel.reverse);
    sides_[forward].junction.push_back({first_at(channel.to), static_cast<std::uint16_t>(channel.to),
                                        static_cast<std::uint8_t>(raw(id) - first_at(channel.from))});
    sides_[backward].junction.push_back(
        {first_at(channel.from), static_cast<std::uint16_t>(channel.from),
         static_cast<std::uint8_t>(raw(channel.reverse) - first_at(channel.to))});
    words_ = std::max<std::size_t>(words_, sides_[forward].junction.back().bit / 64 + 1);
  }
  refused_.resize(reverse_.size() * words_);
  for (Side& side : sides_) {
    side.turns.resize(refused_.size());
    side.met.resize(graph.switch_count() * words_);
  }
}

void AcyclicTurns::flip(std::vector<Word>& masks, Direction direction, ChannelId owner, ChannelId other) {
  const unsigned bit = sides_[direction].junction[other].bit;
  masks[word(owner, bit)] ^= Word{1} << (bit % 64);
}

void AcyclicTurns::start_search() {
  for (Side& side : sides_) {
    for (const std::uint32_t word : side.words_met) side.met[word] = 0;
    side.words_met.clear();
  }
}

template <AcyclicTurns::Direction Way, class Meet>
bool AcyclicTurns::visit(IncrementalOrder::Vertex channel, const Meet& meet) {
  Side& side = sides_[Way];
  ++visits_;
  last_visited_ = ChannelId{channel};
  const Junction junction = side.junction[ChannelId{channel}];
  for (std::size_t w = 0; w < words_; ++w) {
    Word& met = side.met[junction.at * words_ + w];
    Word fresh = side.turns[channel * words_ + w] & ~met;
    if (met == 0) side.words_met.push_back(junction.at * words_ + w);
    for (met |= fresh; fresh != 0; fresh &= fresh - 1) {
      const auto outward = static_cast<ChannelId>(junction.first_channel + 64 * w + std::countr_zero(fresh));
      if (!meet(raw(Way == forward ? outward : reverse_[outward]))) return false;
    }
  }
  return true;
}

/// Ranks `from` below `to`; false if allowed turns lead from `to` to `from`.
bool AcyclicTurns::keeps_order(ChannelId from, ChannelId to) {
  if (hubs_.lead(to, from)) return false;
  visits_ = 0;
  if (order_.put_before(raw(from), raw(to), *this)) return true;
  if (!hubs_.note_cycle(last_visited_, visits_)) return false;
  hubs_.update(order_.sorted(), [&](ChannelId channel, const auto& visit_next) {
    const Side& side = sides_[forward];
    for (std::size_t w = 0; w < words_; ++w) {
      for (Word rest = side.turns[raw(channel) * words_ + w]; rest != 0; rest &= rest - 1)
        visit_next(
            static_cast<ChannelId>(side.junction[channel].first_channel + 64 * w + std::countr_zero(rest)));
    }
  });
  return false;
}

bool AcyclicTurns::admit(ChannelId from, ChannelId to) {
  if (allows(from, to)) return true;
  if (refuses(from, to)) return false;
  if (rank(from) >= rank(to) && !keeps_order(from, to)) {
    flip(refused_, forward, from, to);
    return false;
  }
  flip(sides_[forward].turns, forward, from, to);
  flip(sides_[backward].turns, backward, to, from);
  return true;
}

void AcyclicTurns::remove(ChannelId from, ChannelId to) {
  if (!allows(from, to)) return;
  flip(sides_[forward].turns, forward, from, to);
  flip(sides_[backward].turns, backward, to, from);
}

}  // namespace weft
