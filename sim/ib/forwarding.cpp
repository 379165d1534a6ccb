#include "sim/ib/forwarding.hpp"

#include <utility>

namespace weft::ib {
namespace {

using Place = std::optional<PortRef>;

constexpr unsigned words_in_a_packet = 72;  // the MAD with its transport headers and checksum

/// Subnet management needs only a trained link; everything else needs an active one.
Place cross(Subnet& subnet, PortRef out, bool management) {
  Port& near = subnet.port(out);
  if (!near.linked() || (!management && near.state() != PortState::Active)) {
    ++near.counter(Counter::Discards);
    return std::nullopt;
  }
  Port& far = subnet.port(near.plug->peer);
  ++near.counter(Counter::SentPackets);
  near.counter(Counter::SentWords) += words_in_a_packet;
  if (!management && far.state() < PortState::Armed) return std::nullopt;
  ++far.counter(Counter::ReceivedPackets);
  far.counter(Counter::ReceivedWords) += words_in_a_packet;
  return near.plug->peer;
}

Place follow_tables(Subnet& subnet, PortRef from, Lid destination, bool management) {
  if (subnet.port(subnet.end_port(from)).owns(destination)) return from;
  Place at = subnet.device(from.node).is_switch ? from : cross(subnet, from, management);
  for (std::size_t hops = 0; at && subnet.device(at->node).is_switch; ++hops) {
    const auto out = subnet.next_port(at->node, destination);
    if (out == management_port) break;
    if (!out || hops > subnet.design().graph().switch_count()) {
      ++subnet.port(*at).counter(Counter::RelayErrors);
      return std::nullopt;
    }
    at = cross(subnet, {at->node, *out}, management);
  }
  return at && subnet.port(subnet.end_port(*at)).owns(destination) ? at : std::nullopt;
}

/// Only a switch passes a directed route on, and only while its management agent answers.
Place directed_hop(Subnet& subnet, PortRef at, PortNumber out, bool at_sender) {
  const Device& device = subnet.device(at.node);
  const bool allowed = device.is_switch ? raw(out) < device.ports.size() : at_sender && out == at.port;
  return allowed && !device.silent ? cross(subnet, {at.node, out}, true) : std::nullopt;
}

/// A directed route may have a LID-routed part before it, after it, or both.
Place follow_directions(Subnet& subnet, PortRef from, Packet& packet) {
  Mad& mad = packet.mad;
  const std::size_t hops = get(mad, smp::hop_count);
  if (hops > max_directed_hops) return std::nullopt;
  const bool returning = get<bool>(mad, smp::returning);
  const bool lid_first =
      get<Lid>(mad, returning ? smp::destination_lid : smp::source_lid) != permissive_lid &&
      packet.peer != permissive_lid;
  const Lid last_lid = get<Lid>(mad, returning ? smp::source_lid : smp::destination_lid);

  Place at = lid_first ? follow_tables(subnet, from, packet.peer, true) : from;
  for (std::size_t hop = 1; at && hop <= hops; ++hop) {
    const PortNumber out{mad[returning ? smp::return_path + hops + 1 - hop : smp::initial_path + hop]};
    at = directed_hop(subnet, *at, out, hop == 1 && *at == from);
    if (at && !returning) mad[smp::return_path + hop] = raw(at->port);
  }
  put(mad, smp::hop_pointer, returning ? 0 : hops + 1);
  packet.peer = permissive_lid;
  if (!at || last_lid == permissive_lid) return at;
  packet.peer = subnet.lid_of(*at);
  return follow_tables(subnet, *at, last_lid, true);
}

}  // namespace

std::optional<PortRef> forward(Subnet& subnet, PortRef from, Packet& packet) {
  if (class_of(packet.mad) == MadClass::DirectedRoute) return follow_directions(subnet, from, packet);
  const Lid destination = std::exchange(packet.peer, subnet.lid_of(from));
  return follow_tables(subnet, from, destination, is_smp(packet.mad));
}

void count_round_trips(Port& port, std::uint64_t count) {
  for (const Counter packets : {Counter::SentPackets, Counter::ReceivedPackets})
    port.counter(packets) += count;
  for (const Counter words : {Counter::SentWords, Counter::ReceivedWords})
    port.counter(words) += count * words_in_a_packet;
}

}  // namespace weft::ib
