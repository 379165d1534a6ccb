#include "routing/engines/common/acyclic_turns.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace weft {
namespace {

constexpr AcyclicTurns::Rank rank_spacing = AcyclicTurns::Rank{1} << 36;
constexpr AcyclicTurns::Rank rank_limit = AcyclicTurns::Rank{1} << 61;

}  // namespace

AcyclicTurns::AcyclicTurns(const SwitchGraph& graph)
    : rank_(graph.channels().size()), reached_by_(graph.channels().size()) {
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
  refused_.resize(rank_.size() * words_);
  for (Side& side : sides_) {
    side.turns.resize(refused_.size());
    side.met.resize(graph.switch_count() * words_);
  }
}

void AcyclicTurns::flip(std::vector<Word>& masks, Direction direction, ChannelId owner, ChannelId other) {
  const unsigned bit = sides_[direction].junction[other].bit;
  masks[word(owner, bit)] ^= Word{1} << (bit % 64);
}

bool AcyclicTurns::admit(ChannelId from, ChannelId to) {
  if (allows(from, to)) return true;
  if (refuses(from, to)) return false;
  if (rank_[from] >= rank_[to] && (frozen_ || !reorder(from, to))) {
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

void AcyclicTurns::clear_and_freeze() { clear_and_freeze(channels_by_rank()); }

void AcyclicTurns::clear_and_freeze(const std::vector<ChannelId>& order) {
  rank_evenly(order);
  frozen_ = true;
  std::ranges::fill(refused_, 0);
  for (Side& side : sides_) std::ranges::fill(side.turns, 0);
}

void AcyclicTurns::thaw() {
  frozen_ = false;
  std::ranges::fill(refused_, 0);
}

/// Takes one channel off a side's queue; false if that meets the other side.
template <AcyclicTurns::Direction Way>
bool AcyclicTurns::expand(Rank limit) {
  Side& side = sides_[Way];
  const ChannelId channel = side.reached[side.expanded++];
  const Junction junction = side.junction[channel];
  for (std::size_t w = 0; w < words_; ++w) {
    Word& met = side.met[junction.at * words_ + w];
    Word fresh = side.turns[raw(channel) * words_ + w] & ~met;
    for (met |= fresh; fresh != 0; fresh &= fresh - 1) {
      const auto outward = static_cast<ChannelId>(junction.first_channel + 64 * w + std::countr_zero(fresh));
      const ChannelId next = Way == forward ? outward : reverse_[outward];
      const Rank rank = Way == forward ? rank_[next] : -rank_[next];
      if (rank > limit) {
        side.nearest_beyond = std::min(side.nearest_beyond, rank);
        continue;
      }
      if (reached_by_[next] != 0) return false;
      reached_by_[next] = 1 + Way;
      side.reached.push_back(next);
    }
  }
  return true;
}

/// Gives all that a side reached new ranks just past `limit`, in their old order; false if there is no room.
/// Backward, ranks are negated, as in `expand`.
bool AcyclicTurns::move_past(Direction direction, Rank limit) {
  Side& side = sides_[direction];
  const Rank sign = direction == forward ? 1 : -1;
  const Rank step = std::min(rank_spacing, (side.nearest_beyond - limit) / Rank(side.reached.size() + 1));
  if (step == 0) return false;
  std::ranges::sort(side.reached, {}, [&](ChannelId id) { return std::pair(sign * rank_[id], id); });
  for (const ChannelId id : side.reached) rank_[id] = sign * (limit += step);
  return true;
}

/// Ranks `from` below `to`; false if allowed turns lead from `to` to `from`.
bool AcyclicTurns::reorder(ChannelId from, ChannelId to) {
  const std::array limit{rank_[from], -rank_[to]};
  for (const Direction direction : {forward, backward}) {
    Side& side = sides_[direction];
    side.reached.assign(1, direction == forward ? to : from);
    side.expanded = 0;
    side.nearest_beyond = rank_limit;
    reached_by_[side.reached[0]] = 1 + direction;
  }
  const auto waiting = [&](Direction way) { return sides_[way].reached.size() - sides_[way].expanded; };
  bool acyclic = true;
  while (acyclic && waiting(forward) > 0 && waiting(backward) > 0) {
    acyclic = sides_[forward].reached.size() <= sides_[backward].reached.size()
                  ? expand<forward>(limit[forward])
                  : expand<backward>(limit[backward]);
  }
  const Direction exhausted = waiting(forward) == 0 ? forward : backward;
  for (Side& side : sides_) {
    for (const ChannelId id : side.reached) reached_by_[id] = 0;
    for (std::size_t i = 0; i < side.expanded; ++i) {
      const std::size_t first = side.junction[side.reached[i]].at * words_;
      side.met[first] = 0;
      for (std::size_t w = 1; w < words_; ++w) side.met[first + w] = 0;
    }
  }
  if (!acyclic || move_past(exhausted, limit[exhausted])) return acyclic;
  rank_evenly(channels_by_rank());
  return rank_[from] < rank_[to] || reorder(from, to);
}

std::vector<ChannelId> AcyclicTurns::channels_by_rank() const {
  std::vector<ChannelId> order;
  for (const ChannelId id : rank_.ids()) order.push_back(id);
  std::ranges::stable_sort(order, {}, [&](ChannelId id) { return rank_[id]; });
  return order;
}

void AcyclicTurns::rank_evenly(const std::vector<ChannelId>& order) {
  Rank next = 0;
  for (const ChannelId id : order) rank_[id] = next += rank_spacing;
}

}  // namespace weft
