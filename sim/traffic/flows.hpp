// Loads a routed fabric with jobs, as flows that last: no packets, no buffers.
#pragma once

#include "sim/traffic/placement.hpp"

namespace weft::traffic {

/// A mean over phases. `margin` is half its 95% confidence interval where they are random draws, else 0.
struct Estimate {
  double mean = 0;
  double margin = 0;
};

constexpr std::size_t max_flow_rates = 1'000'000;
constexpr std::size_t max_named_flows = 8;

/// A sender is not done before its last flow, so `mean_gbps` and `share` count each flow at the pace of its
/// sender's slowest. Otherwise the short flows of an all-to-all would fill the links and hide the long ones.
struct Rates {
  Estimate mean_gbps;  // of a flow
  double share = 0;    // all flows' rates over those of the senders' cables
  /// The rate at which the phases advance when each waits for its last flow; for one phase of equal flows,
  /// the lowest rate.
  double slowest_gbps = 0;
  /// The share of the senders' link rates when all flows of a phase keep that pace.
  Estimate throughput;
  double throughput_gbps = 0;  // the same for one sending port
};

struct RatedFlow {
  Flow flow;
  double gbps = 0;              // max-min fair, among all jobs; 0 if it is lost
  LinkId bottleneck = no_link;  // the full link that sets the rate
  std::uint32_t round = 0;
};

/// The figures are about the flows that enter the fabric, and are 0 if there are none.
struct JobFlows {
  std::uint64_t flows = 0;   // over all its phases
  std::uint64_t inside = 0;  // of these, between ranks of one machine
  std::uint64_t lost = 0;    // they count as 0 in means, and not at all in `slowest_gbps`
  Estimate congestion;
  Rates max_min;
  Rates alone;                        // max-min, without the other jobs
  Rates bound;                        // alone, for any routing of the flows that arrive
  double slowdown = 1;                // its time among the other jobs over its time alone
  std::vector<RatedFlow> flow_rates;  // on request, for the first pass through its phases
  std::vector<double> phase_times;    // of a collective, among the other jobs: volume over Gbit/s

  bool uses_fabric() const { return inside < flows; }
};

/// A link that held flows below the rate of the faster of their two hosts.
struct Bottleneck {
  PortRef port;  // that sends on it
  double gbps = 0;
  std::uint64_t flows_held = 0;  // over all rounds
  std::uint32_t most_flows = 0;  // on it at once
  double lowest_gbps = 0;        // of a flow that it held
  LinkId link = no_link;
  /// The `max_named_flows` largest that it held in the first round with `lowest_gbps`.
  std::vector<RatedFlow> flows;
};

struct FlowOptions {
  bool max_min = true;  // without it, only the counts and `congestion` are set
  bool bound = true;
  unsigned bottlenecks = 10;
  bool flow_rates = false;
};

struct FlowResult {
  std::size_t rounds = 0;
  std::vector<JobFlows> jobs;
  std::vector<Bottleneck> bottlenecks;  // the slowest first
};

/// In each round every job runs its next phase, and starts again after its last. Rounds go on until the
/// longest job is through. The result is the same at any thread count. Throws InputError if more than
/// `max_flow_rates` are to be listed.
FlowResult simulate_flows(const Network& network, std::span<const Job> jobs, const FlowOptions& options = {});

}  // namespace weft::traffic
