// One run of the credit simulator: what it starts from, and what it leaves.
#pragma once

#include "sim/traffic/credits/senders.hpp"
#include "sim/traffic/credits/state.hpp"
#include "sim/traffic/packets.hpp"

namespace weft::traffic::credits {

/// What all loads share.
struct Setup {
  const Network& network;
  std::span<const Job> jobs;
  const PacketOptions& options;
  std::vector<Sender> senders;
  dumps::QosOptions qos;
  IdVector<EndpointId, Lid> lids;
  State empty;
  Picoseconds start = 0;  // of measuring
  Picoseconds end = 0;
  unsigned detour_lanes = 0;  // the routing's VLs, if there is a second set for detours

  const dumps::PortQos& qos_of(LinkId link) const { return qos.of(network.fabric(), network.sender(link)); }
  /// Packets a picosecond at full load.
  double rate_of(const Sender& sender) const {
    return sender.intensity / empty.packet_time(network.link_from(sender.host()));
  }
};

struct Outcome {
  State state;
  LoadPoint counts;  // `offered`, `delivered`, `lost` and `hops`
  std::vector<float> latencies_us;
  std::vector<double> arrived_by_job;
};

Picoseconds picoseconds(double nanoseconds);
Setup set_up(const Network& network, std::span<const Job> jobs, const PacketOptions& options);
Outcome run(const Setup& setup, double load);
LoadPoint measure(const Setup& setup, Outcome outcome);

}  // namespace weft::traffic::credits
