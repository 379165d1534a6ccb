// The state of the credit simulator: packets, buffers and links.
#pragma once

#include "sim/traffic/credits/arbiter.hpp"
#include "sim/traffic/credits/event_queue.hpp"
#include "sim/traffic/network.hpp"

namespace weft::traffic::credits {

/// A lane of a link: its sending side, and the buffer at its far end.
enum class BufferId : std::uint32_t {};
enum class PacketId : std::uint32_t {};
constexpr BufferId no_buffer{UINT32_MAX};
constexpr PacketId no_packet{UINT32_MAX};

/// Packets for each lane of a host. It makes no more until there is room.
constexpr unsigned max_backlog = 256;

struct alignas(32) Packet {
  Picoseconds born = 0;
  BufferId in = no_buffer;              // none at its host
  BufferId out = no_buffer;             // none if it is to be discarded
  PacketId next_in_buffer = no_packet;  // a virtual output queue is a ring: the newest leads to the oldest
  PacketId next_waiting = no_packet;
  std::uint16_t sender = 0;  // there are fewer hosts than LIDs
  std::uint16_t target = 0;
  std::uint16_t hops = 0;
  ServiceLevel level{};

  EndpointId destination() const { return static_cast<EndpointId>(target); }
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
    return pop_after(packets, before);
  }
  /// Takes out the packet that came by the buffer `in`, or returns `no_packet`.
  PacketId pop_from(Packets& packets, BufferId in) {
    PacketId before = no_packet;
    for (PacketId id = first; id != no_packet; before = std::exchange(id, packets[id].*Next)) {
      if (packets[id].in == in) return before == no_packet ? pop(packets) : pop_after(packets, before);
    }
    return no_packet;
  }
  PacketId pop_after(Packets& packets, PacketId before) {
    const PacketId id = packets[before].*Next;
    packets[before].*Next = packets[id].*Next;
    if (id == last) last = before;
    return id;
  }
};

struct alignas(32) Buffer {
  /// To be sent on this lane. At a switch it has one packet for each buffer that asks for the lane: the
  /// newest of a virtual output queue, or else the oldest of the buffer.
  PacketQueue<&Packet::next_waiting> waiting;
  PacketQueue<&Packet::next_in_buffer> held;  // at the far end, if that is first in, first out
  std::uint32_t credits = 0;
  std::uint32_t sent = 0;  // while measuring
  LinkId link{};
  std::uint16_t backlog = 0;  // the length of `waiting`
  VirtualLane lane{};
  bool reading = false;  // a packet is leaving, so the next must wait
};

struct Link {
  SwitchId to = no_switch;
  BufferId reading = no_buffer;  // where the packet being sent comes from
  LaneSet served = UINT16_MAX;
  LaneSet ready = 0;     // lanes with a packet and a credit
  PortNumber in_port{};  // of `to`
  PortNumber out_port{};
  bool busy = false;
  std::uint8_t speed = 0;  // its place in `packet_times`
};

struct State {
  IdVector<LinkId, Link> links;
  std::vector<Picoseconds> packet_times;      // one for each link rate
  IdVector<BufferId, Buffer> buffers;         // lane by lane
  IdVector<BufferId, Picoseconds> last_move;  // when each took a packet in
  Packets packets;
  std::vector<PacketId> free;

  BufferId buffer_of(LinkId link, VirtualLane lane) const {
    return lane == drop_lane ? no_buffer : static_cast<BufferId>(raw(lane) * links.size() + raw(link));
  }
  Picoseconds packet_time(LinkId link) const { return packet_times[links[link].speed]; }
};

/// A fabric that gives smaller batches is small enough for the cache.
constexpr std::size_t min_prefetch_batch = 32;

/// Brings what the events are likely to touch into the cache. It changes no result.
void prefetch(const Network& network, const State& state, std::span<const Event> batch, bool fifo);

}  // namespace weft::traffic::credits
