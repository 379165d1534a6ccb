#include "routing/engines/weave/entry_mover.hpp"

#include <algorithm>
#include <utility>

#include "support/quick_random.hpp"

namespace weft::algorithms::weave {

EntryMover::EntryMover(const Loads& loads, const LaneGraph& lanes)
    : turns_(*loads.turns), loads_(loads), lanes_(lanes), change_(loads.routes.size()) {}

void EntryMover::propose(const Target& target, std::span<const PortNumber> row,
                         std::span<const ChannelId> hot, Ceiling ceiling, EntryMoves& moves) {
  moves.entries.clear();
  moves.changes.clear();
  moves.new_starts.clear();
  moves.channels_weighed = 0;
  moves_ = &moves;
  ceiling_ = ceiling;
  lid_ = target.lid;
  row_.clear();
  // On long paths the feeders of hot channels are much the same, and are not worth finding again and again.
  std::size_t feeders_found = 0;
  for (const ChannelId channel : hot) {
    if (feeders_found > 2 * row.size()) break;
    if (cost_of_adding(channel, -1) == 0) continue;
    if (row_.empty()) {
      row_.assign(row.begin(), row.end());
      hops_.assign(row.size(), RouteTree::unreached);
      hops_[target.root] = 0;
      was_tried_.assign(row.size(), 0);
    }
    if (!is_used(channel) || was_tried_[turns_.from(channel)] != 0) continue;
    relieve(channel);
    feeders_found += feeders_.size();
  }
  for (; !changed_.empty(); changed_.pop_back()) {
    if (const std::int32_t routes = std::exchange(change_[changed_.back()], 0); routes != 0)
      moves.changes.push_back({changed_.back(), routes});
  }
}

double EntryMover::cost_of_adding(ChannelId channel, std::int64_t routes) const {
  const float weight = (*loads_.weights)[channel];
  return ceiling_.cost(weight, routes_on(channel) + routes) - ceiling_.cost(weight, routes_on(channel));
}

unsigned EntryMover::hops_from(SwitchId at) {
  if (hops_[at] != RouteTree::unreached) return hops_[at];
  unsigned hops = 0;
  SwitchId known = at;
  for (; hops_[known] == RouteTree::unreached; known = turns_.to(out_of(known))) ++hops;
  hops += hops_[known];
  for (SwitchId on = at; on != known; on = turns_.to(out_of(on))) hops_[on] = hops--;
  return hops_[at];
}

/// The nearest feeders come first, as one entry there moves the most routes.
void EntryMover::relieve(ChannelId hot) {
  find_feeders(hot);
  for (Feeder& feeder : feeders_) {
    feeder.has_left = feeders_[feeder.next].has_left;
    if (feeder.has_left || feeder.routes == 0 || std::exchange(was_tried_[feeder.at], 1) != 0) continue;
    const ChannelId out = better_channel(feeder, hot);
    if (out == no_channel) continue;
    move(feeder, out);
    feeder.has_left = true;
    if (cost_of_adding(hot, -1) == 0) return;
  }
}

void EntryMover::find_feeders(ChannelId hot) {
  feeders_.assign(1, {turns_.from(hot), 0, turns_.graph.hosts_at(turns_.from(hot))});
  for (std::uint32_t i = 0; i < feeders_.size(); ++i) {
    for (const ChannelId back : turns_.leaving(feeders_[i].at)) {
      const SwitchId other = turns_.to(back);
      if (row_[raw(other)] == turns_.far_port(back))
        feeders_.push_back({other, i, turns_.graph.hosts_at(other)});
    }
  }
  for (std::size_t i = feeders_.size(); --i > 0;) feeders_[feeders_[i].next].routes += feeders_[i].routes;
}

void EntryMover::find_legs(const Feeder& feeder) {
  Leg leg{};
  for (ChannelId channel = out_of(feeder.at); channel != no_channel; channel = after(channel)) {
    const double saved = -cost_of_adding(channel, -std::int64_t{feeder.routes});
    legs_.push_back(leg = {channel, leg.cost_saved + saved, leg.load + load_on(channel)});
  }
}

/// Of the channels that lower the cost most, that whose path has the least load; `no_channel` if none lowers
/// it.
///
/// A few paths that cost nothing are choice enough. Each search starts at a place of its own, which also
/// keeps the targets of one batch from all choosing the same path.
ChannelId EntryMover::better_channel(const Feeder& feeder, ChannelId hot) {
  constexpr int enough_free_paths = 4;
  const ChannelId present = out_of(feeder.at);
  const unsigned hops = hops_from(feeder.at);
  legs_.clear();
  moves_->channels_weighed += turns_.leaving(feeder.at).size() + hops;
  ChannelId best = no_channel;
  std::pair<double, float> least{0, 0};
  const IdRange<ChannelId> leaving = turns_.leaving(feeder.at);
  std::size_t slot = split_mix(std::uint64_t{raw(lid_)} << 32 | raw(feeder.at)) % leaving.size();
  for (int left = static_cast<int>(leaving.size()), free_paths = 0;
       left > 0 && free_paths < enough_free_paths; --left) {
    slot = slot + 1 == leaving.size() ? 0 : slot + 1;
    const ChannelId out = leaving[slot];
    if (out == present || hops_from(turns_.to(out)) + 1 != hops) continue;
    if (legs_.empty()) find_legs(feeder);
    const double most_saved = legs_.back().cost_saved;
    std::pair<double, float> added{0, 0};
    std::size_t i = 0;
    for (ChannelId channel = out; added.first < most_saved; channel = after(channel), ++i) {
      added.first += cost_of_adding(channel, feeder.routes);
      added.second += load_on(channel);
      if (turns_.to(channel) == turns_.to(legs_[i].channel)) break;
    }
    if (i < hops - hops_from(turns_.from(hot)) || added.first >= most_saved) continue;
    free_paths += added.first == 0 && best != no_channel ? 1 : 0;
    added = {added.first - legs_[i].cost_saved, added.second - legs_[i].load};
    if (added.first >= 0 || added >= least) continue;
    if (!all_starts_through(out, [&](auto... channels) { return lanes_.may_start(channels...); })) continue;
    best = out;
    least = added;
  }
  return best;
}

/// Tests the first channels of each route that would have `out` among its first three.
template <class Test>
bool EntryMover::all_starts_through(ChannelId out, const Test& test) const {
  const auto all_entering = [&](SwitchId at, const auto& test_channel) {
    for (const ChannelId back : turns_.leaving(at)) {
      if (row_[raw(turns_.to(back))] == turns_.far_port(back) && !test_channel(turns_.reverse(back)))
        return false;
    }
    return true;
  };
  const ChannelId second = after(out);
  if (second != no_channel && !test(out, second, after(second))) return false;
  return all_entering(turns_.from(out), [&](ChannelId in) {
    return test(in, out, second) &&
           all_entering(turns_.from(in), [&](ChannelId earlier) { return test(earlier, in, out); });
  });
}

void EntryMover::move(const Feeder& feeder, ChannelId out) {
  const auto add = [&](ChannelId channel, std::int32_t routes) {
    if (change_[channel] == 0) changed_.push_back(channel);
    change_[channel] += routes;
  };
  for (ChannelId from = out_of(feeder.at), to = out; from != to; from = after(from), to = after(to)) {
    add(from, -static_cast<std::int32_t>(feeder.routes));
    add(to, static_cast<std::int32_t>(feeder.routes));
  }
  all_starts_through(out, [&](auto... channels) {
    if (!lanes_.has_start(channels...)) moves_->new_starts.push_back({channels...});
    return true;
  });
  row_[raw(feeder.at)] = turns_.port(out);
  moves_->entries.emplace_back(feeder.at, turns_.port(out));
}

}  // namespace weft::algorithms::weave
