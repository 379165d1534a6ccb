// Loads a routed fabric with jobs, as flows that last: no packets, no buffers.
#pragma once

#include "sim/traffic/placement.hpp"

namespace weft::traffic {

/// A mean over phases. `margin` is half its 95% confidence interval where they are random draws, else 0.
struct Estimate {
  double mean = 0;
  double margin = 0;
};

struct Rates {
  Estimate mean_gbps;  // of a flow
  double share = 0;    // all flows' rates over those of the senders' cables
  /// The rate at which the phases advance when each waits for its last flow; for one phase of equal flows,
  /// the lowest rate.
  double slowest_gbps = 0;
};

struct JobFlows {
  std::uint64_t flows = 0;  // over all its phases
  std::uint64_t lost = 0;   // they count as 0 in means, and not at all in `slowest_gbps`
  Estimate congestion;
  Rates max_min;
  Rates alone;          // max-min, without the other jobs
  Rates bound;          // alone, for any routing of the flows that arrive
  double slowdown = 1;  // its time among the other jobs over its time alone
};

/// A link that held flows below the rate of the faster of their two hosts.
struct Bottleneck {
  PortRef port;  // that sends on it
  double gbps = 0;
  std::uint64_t flows_held = 0;  // over all rounds
  std::uint32_t most_flows = 0;  // on it at once
  double lowest_gbps = 0;        // of a flow that it held
};

struct FlowOptions {
  bool max_min = true;  // without it, only `flows`, `lost` and `congestion` are set
  bool bound = true;
  unsigned bottlenecks = 10;
};

struct FlowResult {
  std::size_t rounds = 0;
  std::vector<JobFlows> jobs;
  std::vector<Bottleneck> bottlenecks;  // the slowest first
};

/// In each round every job runs its next phase, and starts again after its last. Rounds go on until the
/// longest job is through. The result is the same at any thread count.
FlowResult simulate_flows(const Network& network, std::span<const Job> jobs, const FlowOptions& options = {});

}  // namespace weft::traffic
