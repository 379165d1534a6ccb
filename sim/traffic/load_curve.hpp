// What the credit simulator measures: latency and throughput against offered load.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "routing/paths/trace.hpp"

namespace weft::traffic {

/// The full buffer of one lane, at the far end of the cable that leaves `port`.
struct BlockedBuffer {
  PortRef port;
  VirtualLane lane{};
  Route route;  // of its first packet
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

}  // namespace weft::traffic
