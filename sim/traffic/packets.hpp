// Loads a routed fabric with packets, under credit flow control, and measures latency and throughput
// against offered load.
#pragma once

#include "routing/formats/qos_options.hpp"
#include "routing/paths/trace.hpp"
#include "sim/traffic/placement.hpp"

namespace weft::traffic {

constexpr std::uint64_t max_packets_a_run = 200'000'000;

/// How a switch orders the packets in the buffer of one lane of an in port.
enum class Queues : std::uint8_t {
  VirtualOutput,  // a packet waits only behind those for the same out port and lane
  Fifo,           // only the oldest may leave
};

struct PacketOptions {
  unsigned packet_bytes = 2048;
  unsigned buffer_bytes = 16384;  // for each lane of each switch port
  double switch_ns = 100;         // from a packet's first byte coming in to its going out
  double cable_ns = 25;           // one way, for packets and credits
  unsigned duration = 1000;       // in packet times of the fastest sender; the first fifth is warm-up
  std::uint64_t seed = 1;
  /// For its arbitration tables; the routing has the mapping. Without it, all lanes weigh the same.
  std::optional<dumps::QosOptions> qos;
  Queues queues = Queues::VirtualOutput;
};

/// The full buffer of one lane, at the far end of the cable that leaves `port`.
struct BlockedBuffer {
  PortRef port;
  VirtualLane lane{};
  Route route;  // of a packet in it that waits for the next
};

struct Deadlock {
  double at_us = 0;                  // when a packet last entered or left the cycle
  std::vector<BlockedBuffer> cycle;  // each waits for room in the next, and the last in the first
};

/// Loads are shares of the senders' link rates. A latency runs from a packet's creation to its last byte's
/// arrival; all three are 0 if no measured packet arrived.
struct LoadPoint {
  double offered = 0;
  double accepted = 0;
  double mean_latency_us = 0;
  double median_latency_us = 0;
  double p99_latency_us = 0;
  std::vector<double> accepted_by_job;

  PortRef busiest_port;
  double busiest_use = 0;           // the share of the time in which it sent
  std::vector<double> lane_shares;  // of what it sent, by lane

  // Packets of the whole run, warm-up and draining included.
  std::uint64_t delivered = 0;
  std::uint64_t lost = 0;   // discarded for want of a route
  std::uint64_t stuck = 0;  // still queued when nothing could move any more
  std::uint64_t hops = 0;
  std::optional<Deadlock> deadlock;

  bool drained() const { return stuck == 0; }
};

using LoadCurve = std::vector<LoadPoint>;

/// The lowest load that deadlocked, or null.
const LoadPoint* lowest_deadlock(const LoadCurve& curve);

/// Runs each load, a share of the senders' link rates, until the duration is over and nothing moves any more.
/// Loads run in parallel; the result is the same at any thread count. Throws InputError for a buffer smaller
/// than a packet, if no traffic enters the fabric, or past `max_packets_a_run`.
LoadCurve simulate_packets(const Network& network, std::span<const Job> jobs, std::span<const double> loads,
                           const PacketOptions& options = {});

}  // namespace weft::traffic
