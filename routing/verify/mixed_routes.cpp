#include "routing/verify/mixed_routes.hpp"

#include <algorithm>

namespace weft::verifier {

MixedTraffic::MixedTraffic(const Fabric& fabric, const Routing& old_routing, const Routing& new_routing,
                           LevelUse use, SafeRoutes routes)
    : before(fabric.graph(), old_routing), after(fabric.graph(), new_routing), use_(use), routes_(routes) {
  const LevelSet used = use == LevelUse::Level0 ? LevelSet(1)
                                                : levels_in_use(fabric, old_routing.levels) |
                                                      levels_in_use(fabric, new_routing.levels);
  for (const ServiceLevel level : IdRange<ServiceLevel>(0, service_levels)) {
    if (!used[raw(level)]) continue;
    levels.push_back(level);
    for (const Routing* routing : {&old_routing, &new_routing}) {
      for (const LaneTable& table : routing->lanes.tables()) {
        if (table[raw(level)] != drop_lane) lane_count = std::max(lane_count, raw(table[raw(level)]) + 1U);
      }
    }
  }
  if (levels.size() > 1) return;
  IdVector<ChannelId, LaneMask> first;
  for (const ChannelId out : fabric.graph().channels().ids())
    first.push_back(first_lanes(EndpointId{}, no_lid, out, levels[0]));
  level0_lanes_ = std::move(first);
}

LaneMask MixedTraffic::lanes(SwitchId at, PortNumber in, PortNumber out, ServiceLevel level) const {
  const unsigned either =
      1U << raw(before.lane(at, in, out, level)) | 1U << raw(after.lane(at, in, out, level));
  return either & ~(1U << raw(drop_lane));
}

bool MixedTraffic::may_take(EndpointId source, EndpointId owner, Lid lid, ServiceLevel level) const {
  if (levels.size() == 1) return true;
  for (const PathLevels* paths : {&before.routing().levels, &after.routing().levels}) {
    if (paths->level(source, lid) == level) return true;
    if (use_ != LevelUse::Connections) continue;
    for (const Lid back : after.graph().endpoints()[source].lids()) {
      if (paths->level(owner, back) == level) return true;
    }
  }
  return false;
}

LaneMask MixedTraffic::first_lanes(EndpointId owner, Lid lid, ChannelId out, ServiceLevel level) const {
  if (!level0_lanes_.empty()) return level0_lanes_[out];
  const SwitchGraph& graph = after.graph();
  const Channel& channel = graph.channels()[out];
  LaneMask first = 0;
  for (const EndpointId id : graph.endpoints_at(channel.from)) {
    const Endpoint& source = graph.endpoints()[id];
    if (counts(source) && may_take(id, owner, lid, level))
      first |= lanes(channel.from, source.switch_port, channel.port, level);
  }
  return first;
}

void MixedRoutes::choose(EndpointId owner, Lid lid, std::span<const EntryChange> changes, unsigned step) {
  owner_ = owner;
  lid_ = lid;
  steps_.assign(graph_.switch_count(), 1);
  for (const EntryChange& change : changes) steps_[change.at] = change.step;
  const paths::Entries old_entries(traffic_.before.routing(), lid),
      new_entries(traffic_.after.routing(), lid);
  choices_.assign(graph_.switch_count(), {});
  for (const SwitchId at : graph_.switches()) {
    const PortNumber old_port = old_entries.port_at(at), new_port = new_entries.port_at(at);
    if (step <= steps_[at] && old_port != new_port)
      choices_[at][0] = {traffic_.before.exit(at, old_port).channel, old_port};
    if (step >= steps_[at] || old_port == new_port)
      choices_[at][1] = {traffic_.after.exit(at, new_port).channel, new_port};
  }
}

void MixedRoutes::start(ServiceLevel level) {
  for (std::array<Choice, 2>& choices : choices_) {
    for (Choice& choice : choices) {
      choice.lanes = 0;
      if (choice.channel != no_channel)
        reach(choice, traffic_.first_lanes(owner_, lid_, choice.channel, level));
    }
  }
}

/// Peels off the switches that nothing forwards to. Each that is left has a feeder among those left.
std::vector<ChannelId> MixedRoutes::forwarding_loop() {
  const auto for_each_taken = [&](SwitchId at, const auto& visit) {
    for (const Choice& choice : choices_[at]) {
      if (choice.is_taken) visit(choice.channel, graph_.channels()[choice.channel].to);
    }
  };
  feeders_.assign(choices_.size(), 0);
  for (const SwitchId at : graph_.switches())
    for_each_taken(at, [&](ChannelId, SwitchId to) { ++feeders_[to]; });
  std::vector<SwitchId> peeled;
  for (const SwitchId at : graph_.switches()) {
    if (feeders_[at] == 0) peeled.push_back(at);
  }
  for (std::size_t i = 0; i < peeled.size(); ++i) {
    for_each_taken(peeled[i], [&](ChannelId, SwitchId to) {
      if (--feeders_[to] == 0) peeled.push_back(to);
    });
  }
  if (peeled.size() == choices_.size()) return {};

  IdVector<SwitchId, ChannelId> fed_by(choices_.size());
  SwitchId on_loop{};
  for (const SwitchId at : graph_.switches()) {
    if (feeders_[at] > 0) for_each_taken(on_loop = at, [&](ChannelId id, SwitchId to) { fed_by[to] = id; });
  }
  for (std::size_t i = 0; i < choices_.size(); ++i) on_loop = graph_.channels()[fed_by[on_loop]].from;
  std::vector<ChannelId> loop{fed_by[on_loop]};
  while (graph_.channels()[loop.back()].from != on_loop)
    loop.push_back(fed_by[graph_.channels()[loop.back()].from]);
  std::ranges::reverse(loop);
  return loop;
}

}  // namespace weft::verifier
