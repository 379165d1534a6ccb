// The search is greedy: fans come in order, each way from the root outward, and what is admitted stays. In
// the end no way is left that could be added to its group.

#include "routing/groups/admission.hpp"

#include <bit>

#include "routing/repair/multicast_repair.hpp"
#include "support/error.hpp"

namespace weft::grouping {

using repairing::Dependencies;

Admission::Admission(const Site& site, const Routing& routing, unsigned lanes)
    : site_(site), routing_(routing), dependencies_(survey_routing(lanes)), ways_(site.graph.switch_count()) {
  read_lanes(lanes > 1);
  if (dependencies_.at_end.lanes() == 1) admitted_.resize(site.graph.channels().size());
}

/// Tables of another origin may be safe between hosts alone, and then the groups keep just that.
Dependencies Admission::survey_routing(unsigned lanes) {
  for (const bool all_traffic : {true, false}) {
    Dependencies found(turns_, site_.tiers, routing_, LevelSet(1), {true, all_traffic, all_traffic});
    if (lanes > found.at_end.lanes()) found.at_end = repairing::BufferGraph(turns_, lanes);
    for (const MulticastGroup& group : routing_.multicast) {
      if (all_traffic) record_group(site_, group, found);
    }
    survey_ = survey(site_, routing_.tables, found);
    if (found.at_end.sort()) return found;
  }
  throw JobFailure("the static routes between hosts have a credit loop on SL 0, so no port group is safe");
}

void Admission::read_lanes(bool opens_turns) {
  constexpr ServiceLevel level{0};
  const repairing::BufferGraph& buffers = dependencies_.at_end;
  lane_of_.resize(turns_.count());
  for (const ChannelId out : site_.graph.channels().ids()) {
    const SwitchId at = turns_.from(out);
    const NodeId node = site_.graph.node_of(at);
    LaneSet& first = first_lanes_.emplace_back();
    for (const EndpointId id : site_.graph.endpoints_at(at)) {
      const Endpoint& source = site_.graph.endpoints()[id];
      if (source.is_host() || dependencies_.cover.management)
        first |= 1U << raw(routing_.lanes.lane(node, source.switch_port, turns_.port(out), level));
    }
    for (const ChannelId back : turns_.leaving(at)) {
      const Turn turn{turns_.reverse(back), out};
      const unsigned lane = raw(routing_.lanes.lane(node, turns_.port(back), turns_.port(out), level));
      bool is_open = opens_turns;
      for (unsigned held = 0; held < buffers.lanes() && is_open; ++held)
        is_open = !buffers.has({turn, static_cast<LaneSet>(1U << held), lane});
      lane_of_[turns_.id(turn)] = is_open ? open_lane : lane;
    }
  }
}

IdVector<ChannelId, double> Admission::static_loads() const {
  IdVector<ChannelId, double> loads(site_.graph.channels().size());
  for (const auto& routes : survey_.routes) {
    for (const ChannelId id : loads.ids()) loads[id] += routes[id];
  }
  return loads;
}

/// Takes back all that `work` did, if it returns false.
template <class Work>
bool Admission::attempt(const Work& work) {
  const std::size_t changes = changes_.size(), given = given_.size();
  if (dependencies_.at_end.attempt(work)) return true;
  for (; changes_.size() > changes; changes_.pop_back())
    lanes_on_[changes_.back().channel] = changes_.back().lanes_before;
  for (; given_.size() > given; given_.pop_back()) lane_of_[turns_.id(given_.back())] = open_lane;
  return false;
}

void Admission::start() {
  for (std::vector<ChannelId>& ways : ways_) ways.clear();
  ports_.assign(ways_.size(), {});
  lanes_on_.assign(site_.graph.channels().size(), 0);
  changes_.clear();
}

bool Admission::send(ChannelId channel, LaneSet lanes) {
  const LaneSet fresh = lanes & ~lanes_on_[channel];
  if (fresh == 0) return true;
  if (fresh >> raw(drop_lane) != 0) return false;
  changes_.push_back({channel, lanes_on_[channel]});
  lanes_on_[channel] |= fresh;
  const SwitchId at = turns_.to(channel);
  // A large tree has far more turns than channels, and nearly all are known after the first few fans.
  if (!admitted_.empty() && dependencies_.cover.management && (ports_[at] & ~admitted_[channel]).none())
    return true;
  return std::ranges::all_of(ways_[at], [&](ChannelId out) { return take({channel, out}, fresh); });
}

bool Admission::take(Turn turn, LaneSet held) {
  const auto on_lane = [&](unsigned lane) {
    return lane != raw(drop_lane) && dependencies_.at_end.admit({turn, held, lane}) &&
           send(turn.out, 1U << lane);
  };
  if (const unsigned lane = lane_of_[turns_.id(turn)]; lane != open_lane) return on_lane(lane);
  const unsigned lanes = dependencies_.at_end.lanes();
  for (unsigned tried = 0; tried < lanes; ++tried) {
    const unsigned lane = (std::bit_width(held) + tried) % lanes;  // a rising VL closes the fewest loops
    const bool fits = attempt([&] {
      lane_of_[turns_.id(given_.emplace_back(turn))] = lane;
      return on_lane(lane);
    });
    if (fits) return true;
  }
  return false;
}

bool Admission::add_way(ChannelId way) {
  const SwitchId at = turns_.from(way);
  ways_[at].push_back(way);
  ports_[at][raw(turns_.port(way))] = true;
  return send(way, first_lanes_[way]);
}

/// Packets that start off the fan follow their static ports until they reach it.
bool Admission::feed(const Fan& fan, const Target& target) {
  if (fan.carriers.size() == ways_.size()) return true;
  const auto is_carrier = [&](SwitchId at) { return at == target.root || !ways_[at].empty(); };
  const auto exit = [&](SwitchId at) {
    return site_.graph.channel_at(at, routing_.tables.port(at, target.lid));
  };
  for (const SwitchId at : site_.graph.switches()) {
    ChannelId channel = is_carrier(at) ? no_channel : exit(at);
    LaneSet lanes = channel == no_channel ? 0 : first_lanes_[channel];
    for (std::size_t hop = 0; lanes != 0 && !is_carrier(turns_.to(channel)); ++hop) {
      const Turn turn{channel, exit(turns_.to(channel))};
      const bool ends =
          turn.out == no_channel || hop == ways_.size() || lane_of_[turns_.id(turn)] >= max_lanes;
      lanes = ends ? 0 : 1U << lane_of_[turns_.id(turn)];
      channel = turn.out;
    }
    if (lanes != 0 && !send(channel, lanes)) return false;
  }
  return true;
}

bool Admission::admit_whole(const Fan& fan) {
  start();
  const bool fits = attempt([&] {
    for (const SwitchId at : fan.carriers) {
      for (const ChannelId out : turns_.leaving(at)) {
        if (fan.is_way[out] && !add_way(out)) return false;
      }
    }
    return std::ranges::all_of(fan.targets, [&](const Target& target) { return feed(fan, target); });
  });
  if (!fits || admitted_.empty()) return fits;
  for (const Change change : changes_) admitted_[change.channel] |= ports_[turns_.to(change.channel)];
  return true;
}

Fan Admission::admit_singly(const Fan& fan, const Target& target) {
  start();
  Fan own{{target}, fan.carriers, IdVector<ChannelId, bool>(fan.is_way.size())};
  bool is_sound = true;
  for (const SwitchId at : std::span(fan.carriers).subspan(1)) {
    const ChannelId out = site_.graph.channel_at(at, routing_.tables.port(at, target.lid));
    own.is_way[out] = true;
    is_sound = is_sound && add_way(out);
  }
  if (!is_sound || !feed(fan, target)) return own;
  for (const SwitchId at : fan.carriers) {
    for (const ChannelId out : turns_.leaving(at)) {
      if (!fan.is_way[out] || own.is_way[out]) continue;
      own.is_way[out] = attempt([&] {
        bool fits = add_way(out);
        for (const ChannelId back : turns_.leaving(at)) {
          const ChannelId in = turns_.reverse(back);
          fits = fits && (lanes_on_[in] == 0 || take({in, out}, lanes_on_[in]));
        }
        return fits;
      });
      if (own.is_way[out]) continue;
      ways_[at].pop_back();
      ports_[at][raw(turns_.port(out))] = false;
    }
  }
  return own;
}

std::vector<Fan> Admission::admit(std::vector<Fan> fans) {
  std::vector<Fan> admitted;
  for (Fan& fan : fans) {
    if (admit_whole(fan)) {
      admitted.push_back(std::move(fan));
    } else {
      for (const Target& target : fan.targets) admitted.push_back(admit_singly(fan, target));
      fan = {};
    }
  }
  return admitted;
}

LaneMap Admission::lane_map(const Fabric& fabric) const {
  LaneMap lanes = routing_.lanes;
  for (const Turn turn : given_) {
    const auto lane = static_cast<VirtualLane>(lane_of_[turns_.id(turn)]);
    const NodeId node = site_.graph.node_of(turns_.from(turn.out));
    if (lanes.lane(node, turns_.far_port(turn.in), turns_.port(turn.out), ServiceLevel{0}) == lane) continue;
    if (lanes.is_default()) {  // every SL must then take the VLs of SL 0
      for (const NodeId id : fabric.nodes().ids()) lanes.set(id, LaneTable{});
    }
    LaneTable table;
    table.fill(lane);
    lanes.set(fabric, node, turns_.far_port(turn.in), turns_.port(turn.out), table);
  }
  return lanes;
}

}  // namespace weft::grouping
