// The state of the credit simulator: packets, buffers and links.
#pragma once

#include "sim/traffic/arbiter.hpp"
#include "sim/traffic/event_queue.hpp"
#include "sim/traffic/network.hpp"

namespace weft::traffic::credits {

/// A lane of a link: its sending side, and the buffer at its far end.
enum class BufferId : std::uint32_t {};
enum class PacketId : std::uint32_t {};
constexpr BufferId no_buffer{UINT32_MAX};
constexpr PacketId no_packet{UINT32_MAX};

constexpr unsigned max_backlog =
    256;  // packets for each lane of a host; it makes no more until there is room

struct Packet {
  Picoseconds born = 0;
  std::uint32_t sender = 0;
  EndpointId destination{};
  BufferId in = no_buffer;   // none at its host
  BufferId out = no_buffer;  // none if it is to be discarded
  PacketId next_in_buffer = no_packet;
  PacketId next_waiting = no_packet;
  std::uint16_t hops = 0;
  ServiceLevel level{};
};
using Packets = IdVector<PacketId, Packet>;

template <PacketId Packet::*Next>
struct PacketQueue {
  PacketId first = no_packet;
  PacketId last = no_packet;

  bool empty() const { return first == no_packet; }
  void push(Packets& packets, PacketId id) {
    packets[id].*Next = no_packet;
    (empty() ? first : packets[last].*Next) = id;
    last = id;
  }
  /// Takes out the packet that has `place` others before it.
  PacketId pop(Packets& packets, unsigned place = 0) {
    if (place == 0) return std::exchange(first, packets[first].*Next);
    PacketId before = first;
    while (--place > 0) before = packets[before].*Next;
    const PacketId id = packets[before].*Next;
    packets[before].*Next = packets[id].*Next;
    if (id == last) last = before;
    return id;
  }
};

struct Buffer {
  PacketQueue<&Packet::next_waiting> waiting;  // to be sent on this lane
  PacketQueue<&Packet::next_in_buffer> held;   // at the far end
  std::uint32_t credits = 0;
  std::uint16_t backlog = 0;  // the length of `waiting`
  bool reading = false;       // a packet is leaving, so the next must wait
  LinkId link{};
  std::uint32_t sent = 0;  // while measuring
  Picoseconds last_move = 0;
};

struct Event {
  enum Kind : std::uint8_t { Create, Arrive, Sent, Credit };
  Kind kind;
  std::uint32_t subject;  // a sender, a packet, a link or a buffer
};
using Events = EventQueue<Event>;

struct Link {
  Picoseconds packet_time = 0;
  SwitchId to = no_switch;
  PortNumber in_port{};  // of `to`
  PortNumber out_port{};
  LaneSet served = UINT16_MAX;
  LaneSet ready = 0;  // lanes with a packet and a credit
  bool busy = false;
  std::uint8_t speed = 0;        // its place among the distinct packet times
  BufferId reading = no_buffer;  // where the packet being sent comes from
};

}  // namespace weft::traffic::credits
