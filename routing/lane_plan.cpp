#include "routing/lane_plan.hpp"

#include <algorithm>
#include <span>

namespace weft {
namespace {

using LaneSet = std::bitset<max_lanes>;
using Weights = std::array<unsigned, max_lanes>;

/// What OpenSM gives a lane by default.
constexpr unsigned usual_weight = 4;

/// The weight of each lane in the entries that the port has room for. `targets` gives the lanes that take the
/// place of one of the site's.
template <class Targets>
Weights weights_of(std::span<const dumps::LaneWeight> entries, std::size_t room, const Targets& targets) {
  Weights weights{};
  for (const dumps::LaneWeight entry : entries.first(std::min(room, entries.size()))) {
    const LaneSet lanes = targets(entry.lane);
    for (unsigned lane = 0; lane < max_lanes; ++lane) weights[lane] += lanes[lane] ? entry.weight : 0;
  }
  return weights;
}

/// An entry for each lane that has weight, scaled down together if one is past a byte.
std::vector<dumps::LaneWeight> entries_of(const Weights& weights, std::size_t room) {
  const unsigned most = std::max<unsigned>(std::ranges::max(weights), UINT8_MAX);
  std::vector<dumps::LaneWeight> entries;
  for (unsigned lane = 0; lane < max_lanes && entries.size() < room; ++lane) {
    if (weights[lane] == 0) continue;
    entries.push_back({static_cast<VirtualLane>(lane),
                       static_cast<std::uint8_t>(std::max(weights[lane] * UINT8_MAX / most, 1U))});
  }
  return entries;
}

unsigned least_weight(const Weights& weights) {
  std::optional<unsigned> least;
  for (const unsigned weight : weights) {
    if (weight > 0) least = std::min(least.value_or(weight), weight);
  }
  return least.value_or(usual_weight);
}

}  // namespace

LanePlan::LanePlan(Fabric fabric, const Routing& routing, unsigned lanes)
    : fabric_(std::move(fabric)),
      map_(routing.lanes),
      levels_(levels_in_use(fabric_, routing.levels)),
      lanes_(lanes) {
  const auto count = [&](const LaneTable& table) {
    for (unsigned level = 0; level < service_levels; ++level) {
      if (levels_[level]) used_ = std::max(used_, raw(table[level]) + 1U);
    }
  };
  if (map_.is_default()) {
    count(default_lane_table);
    return;
  }
  for (const NodeId node : fabric_.nodes().ids())
    for_each_port_pair(fabric_, node,
                       [&](PortNumber in, PortNumber out) { count(map_.table(node, in, out)); });
}

bool LanePlan::joins_switches(PortRef port) const {
  const SwitchId at = fabric_.graph().switch_of(port.node);
  return at != no_switch && fabric_.graph().channel_at(at, port.port) != no_channel;
}

LaneSet LanePlan::site_lanes(const LaneTable& site) const {
  LaneSet lanes;
  for (const VirtualLane lane : site) {
    if (lane != drop_lane) lanes.set(raw(folded(lane, lanes_)));
  }
  return lanes;
}

unsigned LanePlan::first_lane(LaneSet site_lanes, VirtualLane site_lane) const {
  const std::size_t lower = (site_lanes << (max_lanes - raw(folded(site_lane, lanes_)))).count();
  return lower % copies() * used_;
}

std::vector<LevelSet> LanePlan::classes(const LaneTable& site) const {
  std::vector<LevelSet> found(max_lanes);
  for (unsigned level = 0; level < service_levels; ++level) {
    if (site[level] != drop_lane) found[raw(folded(site[level], lanes_))].set(level);
  }
  std::erase(found, LevelSet());
  return found;
}

LaneTable LanePlan::table(PortRef out, PortNumber in, const LaneTable& site) const {
  const LaneTable& engine = engine_table(out, in);
  LaneTable table = site;
  if (has_route_levels()) {
    for (unsigned level = 0; level < service_levels; ++level) {
      if (levels_[level]) table[level] = engine[level];
    }
  } else if (joins_switches(out)) {
    const LaneSet lanes = site_lanes(site);
    for (VirtualLane& lane : table) {
      if (lane != drop_lane) lane = static_cast<VirtualLane>(first_lane(lanes, lane) + raw(engine[0]));
    }
  }
  return table;
}

std::optional<Arbitration> LanePlan::arbitration(PortRef out, const dumps::PortQos& site,
                                                 ArbitrationRoom room) const {
  const bool moved = !has_route_levels();
  if (site.lanes == 1 || (moved && !joins_switches(out))) return std::nullopt;
  const LaneSet classes = site_lanes(site.sl2vl);
  const LaneSet engine_lanes((1U << std::min(used_, site.lanes)) - 1);
  const auto targets = [&](VirtualLane lane) {
    if (!moved) return LaneSet().set(raw(folded(lane, site.lanes)));
    return classes[raw(folded(lane, lanes_))] ? engine_lanes << first_lane(classes, lane) : LaneSet();
  };
  LaneSet unserved = moved ? LaneSet() : engine_lanes;
  for (const VirtualLane lane : site.sl2vl) {
    if (moved && lane != drop_lane) unserved |= targets(lane);
  }

  Arbitration result{entries_of(weights_of(site.vlarb_high, room.high, targets), room.high)};
  for (const dumps::LaneWeight entry : result.high) unserved.reset(raw(entry.lane));
  Weights low = weights_of(site.vlarb_low, room.low, targets);
  const unsigned least = least_weight(low);
  for (unsigned lane = 0; lane < max_lanes; ++lane) {
    if (!unserved[lane] || low[lane] > 0) continue;
    low[lane] = least;
    result.rescued.push_back(static_cast<VirtualLane>(lane));
  }
  if (!moved && result.rescued.empty()) return std::nullopt;
  result.low = entries_of(low, room.low);
  return result;
}

void join_with_site(const Fabric& fabric, Routing& routing, dumps::QosOptions& qos) {
  const unsigned used = LanePlan(fabric, routing, max_lanes).lanes_used();
  const unsigned lanes = std::min(qos.switch_ports.lanes, used > usual_lanes ? max_lanes : usual_lanes);
  const LanePlan plan(fabric, routing, lanes);
  LaneMap joined = dumps::lane_map(fabric, qos);
  for (const Channel& channel : fabric.graph().channels()) {
    const PortRef out{fabric.graph().node_of(channel.from), channel.port};
    for (const PortNumber in : fabric.node(out.node).ports.ids())
      joined.set(fabric, out.node, in, out.port, plan.table(out, in, qos.switch_ports.sl2vl));
    if (qos.between_switches) continue;
    dumps::PortQos& port = qos.between_switches.emplace(qos.switch_ports);
    if (auto moved = plan.arbitration(
            out, port, {port.vlarb_high.size() + max_lanes, port.vlarb_low.size() + max_lanes})) {
      port.vlarb_high = std::move(moved->high);
      port.vlarb_low = std::move(moved->low);
    }
  }
  joined.fold(fabric, qos.switch_ports.lanes);
  routing.lanes = std::move(joined);
}

}  // namespace weft
