// An event follows a chain of indices through the state, and in a large fabric each step misses the cache.
// Here the chains of a whole batch are followed a step at a time, so that their misses overlap.

#include <array>
#include <bit>

#include "sim/traffic/credits/state.hpp"

namespace weft::traffic::credits {
namespace {

/// Indices of one kind, each fetched as it is added.
template <class Id, class Item>
class Fetched {
 public:
  explicit Fetched(const IdVector<Id, Item>& items) : items_(items) {}

  /// Passes over `no_buffer` and its like, without a branch.
  void add(Id id) {
    const bool real = raw(id) < items_.size();
    ids_[count_] = real ? raw(id) : 0;
    __builtin_prefetch(items_.data() + ids_[count_]);
    count_ += real ? 1 : 0;
  }
  template <class Visit>
  void each(Visit visit) const {
    for (std::size_t i = 0; i < count_; ++i) visit(items_.data()[ids_[i]], Id{ids_[i]});
  }

 private:
  const IdVector<Id, Item>& items_;
  std::array<std::uint32_t, 2 * EventQueue::batch_size + 1> ids_;
  std::size_t count_ = 0;
};

}  // namespace

void prefetch(const Network& network, const State& state, std::span<const Event> batch, bool fifo) {
  Fetched arriving(state.packets), resuming(state.packets), leaving(state.packets);
  Fetched finished(state.links), wanted_links(state.links);
  Fetched sending(state.buffers), emptied(state.buffers), touched(state.buffers), wanted(state.buffers);
  for (const Event& event : batch) {
    const auto subject_if = [&](Event::Kind kind) {
      return event.subject | -std::uint32_t{event.kind != kind};
    };
    arriving.add(PacketId{subject_if(Event::Arrive)});
    finished.add(LinkId{subject_if(Event::Sent)});
    sending.add(BufferId{subject_if(Event::Credit)});
  }

  const auto link_of = [&](BufferId id) {
    return LinkId{raw(id) % static_cast<std::uint32_t>(state.links.size())};
  };
  arriving.each([&](const Packet& packet, PacketId) {
    touched.add(packet.in);
    __builtin_prefetch(&state.links[link_of(packet.in)]);
  });
  finished.each([&](const Link& link, LinkId id) {
    if (fifo) emptied.add(link.reading);
    const auto lane = static_cast<VirtualLane>(std::countr_zero<unsigned>(link.ready | lane_bit(drop_lane)));
    sending.add(state.buffer_of(id, lane));
  });

  emptied.each([&](const Buffer& buffer, BufferId) { resuming.add(buffer.held.first); });
  sending.each([&](const Buffer& buffer, BufferId) { leaving.add(buffer.waiting.first); });

  struct Hop {
    SwitchId at;
    EndpointId destination;
    VirtualLane lane;  // that it came in on, and most likely keeps
    PortNumber port;
    LinkId next;
  };
  std::array<Hop, EventQueue::batch_size> room;
  Hop* end = room.data();
  arriving.each([&](const Packet& packet, PacketId) {
    *end++ = {state.links[link_of(packet.in)].to, packet.destination(),
              static_cast<VirtualLane>(raw(packet.in) / static_cast<std::uint32_t>(state.links.size()))};
  });
  const std::span hops(room.data(), end);
  for (Hop& hop : hops) hop.port = network.entry(hop.at, hop.destination);
  for (Hop& hop : hops) hop.next = network.channel_from(hop.at, hop.port);
  for (const Hop& hop : hops) {
    const LinkId next = std::min(hop.next, network.link_to(hop.destination));  // hosts' links come last
    wanted_links.add(next);
    wanted.add(state.buffer_of(next, hop.lane));
  }

  resuming.each([&](const Packet& packet, PacketId) {
    wanted.add(packet.out);
    wanted_links.add(link_of(packet.out));
  });
  if (fifo) leaving.each([&](const Packet& packet, PacketId) { touched.add(packet.in); });
}

}  // namespace weft::traffic::credits
