#pragma once

#include "sim/traffic/credits/run.hpp"
#include "support/quick_random.hpp"

namespace weft::traffic::credits {

/// Picks each packet's LID, ports and detour, where the static route to the base LID is not the only one.
class Steering {
 public:
  /// All three must outlive it.
  Steering(const Setup& setup, const State& state, QuickRandom& random);

  /// Gives a new packet its LID, and the SL of that.
  void launch(PacketId id, Packet& packet);
  /// The buffer that a packet is to wait for, now that it has come over `link`; none if it is lost.
  BufferId steer(PacketId id, Packet& packet, const Link& link);
  void return_credit(BufferId id) { ++room_[id]; }

 private:
  static constexpr EndpointId direct{UINT32_MAX};
  struct Course {
    paths::FlowHash hash{};
    EndpointId via = direct;  // while it is on the way to that host's switch
    Lid lid{};
  };

  ServiceLevel level_for(const Packet& packet, EndpointId from, Lid to) const;
  BufferId buffer_for(SwitchId at, PortNumber in, PortNumber out, ServiceLevel level, bool is_last_leg) const;
  PortNumber roomiest(const paths::PortChoices& choices, const Packet& packet, const Link& link);
  std::optional<unsigned> hops(SwitchId from, EndpointId to) const;
  void choose_detour(Course& course, Packet& packet, const Link& link);

  const Setup& in_;
  const Network& network_;
  const paths::Forwarding& forwarding_;
  const State& state_;
  QuickRandom& random_;
  IdVector<PacketId, Course> courses_;
  /// The credits of each buffer, less the packets that wait to use them.
  IdVector<BufferId, std::int32_t> room_;
  std::vector<std::uint8_t> turns_;  // by switch and last switch, the place in the group that is next
};

}  // namespace weft::traffic::credits
