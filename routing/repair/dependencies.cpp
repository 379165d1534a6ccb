#include "routing/repair/dependencies.hpp"

#include <algorithm>

namespace weft::repairing {
namespace {

unsigned lanes_for(const LaneMap& lanes, LevelSet levels) {
  unsigned count = 1;
  for (const LaneTable& table : lanes.tables()) {
    for (unsigned level = 0; level < service_levels; ++level) {
      if (levels[level] && table[level] != drop_lane) count = std::max(count, raw(table[level]) + 1U);
    }
  }
  return count;
}

}  // namespace

Dependencies::Dependencies(const Turns& turns, const IdVector<SwitchId, unsigned>& tiers,
                           const Routing& routing, LevelSet levels, Cover covered)
    : cover(covered),
      at_end(turns, lanes_for(routing.lanes, levels)),
      turns_(&turns),
      tiers_(&tiers),
      routing_(&routing) {
  const SwitchGraph& graph = turns.graph;
  for (const ServiceLevel level : IdRange<ServiceLevel>(0, service_levels)) {
    if (!levels[raw(level)] || !cover.hosts) continue;
    levels_.push_back(level);
    for (const Channel& out : graph.channels()) {
      LaneSet& lanes = first_lanes_[raw(level)].emplace_back();
      for (const EndpointId id : graph.endpoints_at(out.from)) {
        const Endpoint& source = graph.endpoints()[id];
        if (is_covered(source)) lanes |= lane_of(out.from, source.switch_port, out.port, level);
      }
    }
  }
}

LevelSet Dependencies::levels_sent(const Target& target, SwitchId from) const {
  const PathLevels& levels = routing_->levels;
  LevelSet sent(cover.level0 ? 1 : 0);
  for (const EndpointId id : turns_->graph.endpoints_at(from)) {
    const Endpoint& source = turns_->graph.endpoints()[id];
    if (!is_covered(source)) continue;
    sent.set(raw(levels.level(id, target.lid)));
    if (!cover.connections) continue;
    for (const Lid back : source.lids()) sent.set(raw(levels.level(target.owner, back)));
  }
  return sent;
}

bool Dependencies::admit(Wait wait, When when) {
  if (!meanwhile) return at_end.admit(wait);
  return (when == When::Meanwhile || at_end.admit(wait)) && (when == When::AtEnd || meanwhile->admit(wait));
}

/// Calls `visit(wait)` for the turn and each later one, until it returns false.
template <class Visit>
bool Dependencies::follow(const Exits& exits, Turn turn, LaneSet held, ServiceLevel level,
                          const Visit& visit) const {
  for (; held != 0 && turn.out != no_channel; turn = {turn.out, exits[turns_->to(turn.out)]}) {
    const LaneSet next = lane_of(turn, level);
    if (next != 0 && !visit(Wait{turn, held, static_cast<unsigned>(std::countr_zero(next))})) return false;
    held = next;
  }
  return true;
}

template <class Visit>
bool Dependencies::follow_sources(const Target& target, const Exits& exits, ChannelId out,
                                  const Visit& visit) const {
  return std::ranges::all_of(levels_, [&](ServiceLevel level) {
    return follow(exits, {out, exits[turns_->to(out)]}, first_lanes(target, out, level), level, visit);
  });
}

Novelty Dependencies::novelty(Wait wait) const {
  if (at_end.has(wait)) return Novelty::None;
  const IdVector<SwitchId, unsigned>& tiers = *tiers_;
  const unsigned here = tiers[turns_->to(wait.turn.in)];
  const bool is_valley = here < tiers[turns_->from(wait.turn.in)] && here < tiers[turns_->to(wait.turn.out)];
  return is_valley ? Novelty::Valley : Novelty::Turn;
}

Novelty Dependencies::novelty(const Target& target, const Exits& exits, ChannelId out) const {
  Novelty worst = Novelty::None;
  follow_sources(target, exits, out, [&](Wait wait) {
    worst = std::max(worst, novelty(wait));
    return true;
  });
  return worst;
}

bool Dependencies::admit_sources(const Target& target, const Exits& exits, ChannelId out, When when) {
  return attempt(
      [&] { return follow_sources(target, exits, out, [&](Wait wait) { return admit(wait, when); }); });
}

/// The VLs that the SL takes on a channel. Packets that have been at `skipped` do not count, which also keeps
/// the search out of forwarding loops.
LaneSet Dependencies::lanes_on(const Target& target, const Exits& exits, ChannelId channel,
                               ServiceLevel level, SwitchId skipped) const {
  std::vector<ChannelId> upstream{channel};
  std::vector<std::size_t> next{0};
  for (std::size_t i = 0; i < upstream.size(); ++i) {
    for_each_feeder(*turns_, exits, turns_->from(upstream[i]), [&](ChannelId in) {
      if (turns_->from(in) == skipped) return;
      upstream.push_back(in);
      next.push_back(i);
    });
  }
  std::vector<LaneSet> lanes(upstream.size());
  for (std::size_t i = upstream.size(); i-- > 0;) {
    lanes[i] |= first_lanes(target, upstream[i], level);
    if (i > 0 && lanes[i] != 0) lanes[next[i]] |= lane_of({upstream[i], upstream[next[i]]}, level);
  }
  return lanes[0];
}

bool Dependencies::admit_entry(const Target& target, const Exits& exits, ChannelId out, When when) {
  const SwitchId at = turns_->from(out);
  return attempt([&] {
    bool fits = admit_sources(target, exits, out, when);
    for (const ServiceLevel level : levels_) {
      for_each_feeder(*turns_, exits, at, [&](ChannelId in) {
        fits = fits &&
               (turns_->from(in) == at || follow(exits, {in, out}, lanes_on(target, exits, in, level, at),
                                                 level, [&](Wait wait) { return admit(wait, when); }));
      });
    }
    return fits;
  });
}

}  // namespace weft::repairing
