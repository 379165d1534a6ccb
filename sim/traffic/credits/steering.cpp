// A packet's port is picked once, when its first byte has crossed the switch. An adaptive switch counts each
// port's credits, less the packets that wait for them. The ports within half a buffer of the best take turns,
// for each destination switch apart: always taking the best would bunch a destination's packets on the links
// further on.
//
// A detour leads to the switch of a random host, and from there on as that host's own packets would go. The
// last leg has a second set of the routing's VLs, so detours add no credit loop. UGAL decides at the first
// switch from what that switch can see: it detours if the queue ahead, times the hops, is less that way
// (Singh, 2005).

#include "sim/traffic/credits/steering.hpp"

namespace weft::traffic::credits {

Steering::Steering(const Setup& setup, const State& state, QuickRandom& random)
    : in_(setup),
      network_(setup.network),
      forwarding_(network_.forwarding()),
      state_(state),
      random_(random) {
  for (const Buffer& buffer : state.buffers) room_.push_back(static_cast<std::int32_t>(buffer.credits));
  if (network_.routing().forwarding != ForwardingMode::Adaptive) return;
  constexpr std::size_t most_turns = 1 << 24;  // beyond 4,096 switches, some pairs share one
  const std::size_t switches = network_.graph().switch_count();
  turns_.resize(std::min(switches * switches, most_turns));
  for (std::uint8_t& turn : turns_) turn = random_.below(256);
}

ServiceLevel Steering::level_for(const Packet& packet, EndpointId from, Lid to) const {
  return in_.senders[packet.sender].job->level.value_or(network_.routing().levels.level(from, to));
}

void Steering::launch(PacketId id, Packet& packet) {
  if (raw(id) >= courses_.size()) courses_.resize(raw(id) + 1);
  const EndpointId source = in_.senders[packet.sender].host();
  Course& course = courses_[id] = {.lid = in_.lids[packet.destination()]};
  if (network_.routing().forwarding == ForwardingMode::Hashed) {
    course.hash = network_.hash_of(source, packet.destination(), 0);
    course.lid = network_.hashed_lid(packet.destination(), course.hash);
  } else if (network_.options().all_lids) {
    const IdRange<Lid> lids = network_.graph().endpoints()[packet.destination()].lids();
    course.lid = lids[random_.below(lids.size())];
  }
  packet.level = level_for(packet, source, course.lid);
}

BufferId Steering::buffer_for(SwitchId at, PortNumber in, PortNumber out, ServiceLevel level,
                              bool is_last_leg) const {
  const LinkId link = network_.channel_from(at, out);
  const VirtualLane lane = forwarding_.lane(at, in, out, level);
  if (link == no_link || lane == drop_lane) return no_buffer;
  return state_.buffer_of(link, static_cast<VirtualLane>(raw(lane) + (is_last_leg ? in_.detour_lanes : 0)));
}

/// A group with a port that loses packets is sprayed over, as nothing says how often that port is taken.
PortNumber Steering::roomiest(const paths::PortChoices& choices, const Packet& packet, const Link& link) {
  const auto slack = static_cast<std::int32_t>(in_.empty.buffers.front().credits / 2);
  std::array<std::int32_t, max_ports + 2> rooms;
  std::int32_t most = INT32_MIN;
  for (std::size_t i = 0; i < choices.size(); ++i) {
    const BufferId buffer = buffer_for(link.to, link.in_port, choices[i], packet.level, true);
    if (buffer == no_buffer) return choices[random_.below(choices.size())];
    most = std::max(most, rooms[i] = room_[buffer]);
  }
  const SwitchId last_switch = network_.graph().endpoints()[packet.destination()].attached;
  std::uint8_t& turn =
      turns_[(raw(link.to) * network_.graph().switch_count() + raw(last_switch)) % turns_.size()];
  std::size_t place = turn % choices.size();
  while (rooms[place] < most - slack) place = place + 1 == choices.size() ? 0 : place + 1;
  turn = place + 1;
  return choices[place];
}

std::optional<unsigned> Steering::hops(SwitchId from, EndpointId to) const {
  for (unsigned count = 0; count < network_.graph().switch_count(); ++count) {
    const LinkId next = network_.next_link(from, to);
    if (next == no_link) break;
    if (!network_.is_channel(next)) return count;
    from = state_.links[next].to;
  }
  return std::nullopt;
}

void Steering::choose_detour(Course& course, Packet& packet, const Link& link) {
  const std::span<const EndpointId> hosts = network_.intermediates();
  const EndpointId via = hosts[random_.below(hosts.size())];
  const auto straight = hops(link.to, packet.destination()), outward = hops(link.to, via),
             inward = hops(network_.graph().endpoints()[via].attached, packet.destination());
  if (!straight || !outward || !inward || *straight == 0 || *outward == 0) return;
  const ServiceLevel level = level_for(packet, in_.senders[packet.sender].host(), in_.lids[via]);
  if (network_.options().detours == Detours::Ugal) {
    // A link is shared by all its VLs. Without the bias, packets that are merely in flight would cause
    // detours.
    const auto queue_toward = [&](EndpointId to) {
      std::int64_t queue = 0;
      for (const VirtualLane lane : IdRange<VirtualLane>(0, 2 * std::size_t{in_.detour_lanes})) {
        const BufferId buffer = state_.buffer_of(network_.next_link(link.to, to), lane);
        queue += std::int64_t{in_.empty.buffers[buffer].credits} - room_[buffer];
      }
      return queue;
    };
    const std::int64_t bias = in_.empty.buffers.front().credits;
    if (queue_toward(packet.destination()) * *straight <= queue_toward(via) * (*outward + *inward) + bias)
      return;
  }
  course.via = via;
  packet.level = level;
}

BufferId Steering::steer(PacketId id, Packet& packet, const Link& link) {
  Course& course = courses_[id];
  const SwitchId at = link.to;
  PortNumber in = link.in_port;
  if (in_.detour_lanes > 0 && packet.hops == 1) choose_detour(course, packet, link);
  if (course.via != direct && network_.graph().endpoints()[course.via].attached == at) {
    in = network_.graph().endpoints()[course.via].switch_port;
    packet.level = level_for(packet, std::exchange(course.via, direct), course.lid);
    packet.hops = 1;
  }
  const bool is_last_leg = course.via == direct;
  const paths::PortChoices choices = forwarding_.choices(at, is_last_leg ? course.lid : in_.lids[course.via]);
  PortNumber out = choices[0];
  if (const ForwardingMode mode = network_.routing().forwarding; choices.size() > 1) {
    out = mode == ForwardingMode::Hashed    ? choices.by_hash(course.hash, at)
          : mode == ForwardingMode::Sprayed ? choices[random_.below(choices.size())]
                                            : roomiest(choices, packet, link);
  }
  if (network_.is_last_port(at, out, packet.destination()))
    return state_.buffer_of(network_.link_to(packet.destination()),
                            forwarding_.lane(at, in, out, packet.level));
  const BufferId buffer = buffer_for(at, in, out, packet.level, is_last_leg);
  if (buffer != no_buffer) --room_[buffer];
  return buffer;
}

}  // namespace weft::traffic::credits
