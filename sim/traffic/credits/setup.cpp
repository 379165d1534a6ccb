#include <algorithm>
#include <cmath>

#include "sim/traffic/credits/run.hpp"
#include "support/error.hpp"

namespace weft::traffic::credits {
namespace {

unsigned lanes_needed(const Network& network, std::span<const Job> jobs) {
  LevelSet levels = levels_in_use(network.fabric(), network.routing().levels);
  for (const Job& job : jobs) levels.set(raw(job.level.value_or(ServiceLevel{0})));
  unsigned lanes = 1;
  for (const LaneTable& table : network.routing().lanes.tables()) {
    for (unsigned level = 0; level < service_levels; ++level) {
      if (levels[level] && table[level] != drop_lane) lanes = std::max(lanes, raw(table[level]) + 1U);
    }
  }
  return lanes;
}

dumps::QosOptions equal_weights(unsigned lanes) {
  dumps::PortQos port;
  for (const VirtualLane lane : IdRange<VirtualLane>(0, lanes)) port.vlarb_low.push_back({lane, 32});
  return {port, port, port};
}

State empty_fabric(const Setup& setup, IdRange<VirtualLane> lanes) {
  const Network& network = setup.network;
  State state;
  for (const LinkId id : network.rates().ids()) {
    Link& link = state.links.emplace_back();
    const PortRef from = network.sender(id);
    const auto to = network.fabric().peer(from);
    if (!to) continue;
    link = {.to = network.graph().switch_of(to->node), .in_port = to->port, .out_port = from.port};
    for (const VirtualLane lane : lanes) {
      if (!setup.qos_of(id).serves(lane)) link.served &= ~lane_bit(lane);
    }
    const Picoseconds time = picoseconds(8.0 * setup.options.packet_bytes / network.rates()[id]);
    link.speed = std::ranges::find(state.packet_times, time) - state.packet_times.begin();
    if (link.speed == state.packet_times.size()) state.packet_times.push_back(time);
  }
  const unsigned credits = setup.options.buffer_bytes / setup.options.packet_bytes;
  for (const VirtualLane lane : lanes) {
    for (const LinkId id : state.links.ids())
      state.buffers.push_back({.credits = credits, .link = id, .lane = lane});
  }
  state.last_move.resize(state.buffers.size());
  return state;
}

}  // namespace

Picoseconds picoseconds(double nanoseconds) { return std::llround(nanoseconds * 1000); }

Setup set_up(const Network& network, std::span<const Job> jobs, const PacketOptions& options) {
  const unsigned own_lanes = lanes_needed(network, jobs);
  const unsigned lanes = own_lanes * (network.options().detours == Detours::None ? 1 : 2);
  if (lanes > max_lanes) {
    throw InputError(
        fmt::format("detours need twice the routing's {} VLs, and InfiniBand has {}", own_lanes, max_lanes));
  }
  Setup setup{network, jobs, options, senders_of(network, jobs), options.qos.value_or(equal_weights(lanes))};
  for (const Endpoint& endpoint : network.graph().endpoints()) setup.lids.push_back(endpoint.address.lid);
  setup.detour_lanes = lanes - own_lanes;
  setup.empty = empty_fabric(setup, {0, lanes});
  for (const Sender& sender : setup.senders) {
    const Picoseconds end = setup.empty.packet_time(network.link_from(sender.host())) * options.duration;
    setup.end = setup.end == 0 ? end : std::min(setup.end, end);
  }
  setup.start = setup.end / 5;
  return setup;
}

}  // namespace weft::traffic::credits
