// Loads a routed fabric with packets, under credit flow control.
#pragma once

#include "routing/formats/qos_options.hpp"
#include "sim/traffic/load_curve.hpp"
#include "sim/traffic/placement.hpp"

namespace weft::traffic {

constexpr std::uint64_t max_packets_a_run = 200'000'000;

struct PacketOptions {
  unsigned packet_bytes = 2048;
  unsigned buffer_bytes = 16384;  // for each lane of each switch port
  double switch_ns = 100;         // from a packet's first byte coming in to its going out
  double cable_ns = 25;           // one way, for packets and credits
  unsigned duration = 1000;       // in packet times of the fastest sender; the first fifth is warm-up
  std::uint64_t seed = 1;
  /// For its arbitration tables; the routing has the mapping. Without it, all lanes weigh the same.
  std::optional<dumps::QosOptions> qos;
};

/// Runs each load, a share of the senders' link rates, until the duration is over and nothing moves any more.
/// Loads run in parallel; the result is the same at any thread count. Throws InputError for a buffer smaller
/// than a packet, or past `max_packets_a_run`.
LoadCurve simulate_packets(const Network& network, std::span<const Job> jobs, std::span<const double> loads,
                           const PacketOptions& options = {});

}  // namespace weft::traffic
