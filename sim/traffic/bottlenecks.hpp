// Finds the links that hold flows back, over all rounds of a simulation.
#pragma once

#include <limits>

#include "sim/traffic/flows.hpp"
#include "sim/traffic/sharing.hpp"

namespace weft::traffic {

/// One thread's tallies. They add up to the same, however the rounds were divided. `network` must outlive it.
class BottleneckTally {
 public:
  explicit BottleneckTally(const Network& network, std::span<const Job> jobs = {});

  /// `sharing` holds the flows of the round, and gave the rates.
  void add_round(std::size_t round, std::span<const Flow> flows, std::span<const FairRate> rates,
                 const LinkSharing& sharing);
  void add(const BottleneckTally& other);
  /// The slowest first.
  std::vector<Bottleneck> worst(std::size_t most) const;

 private:
  struct Tally {
    std::uint64_t flows_held = 0;
    std::uint32_t most_flows = 0;
    std::uint32_t round = 0;  // the first with `lowest_gbps`
    double lowest_gbps = std::numeric_limits<double>::max();
    std::vector<RatedFlow> named;

    bool is_faster_than(double gbps, std::size_t in_round) const {
      return gbps < lowest_gbps || (gbps == lowest_gbps && in_round < round);
    }
  };

  const Network* network_;
  IdVector<LinkId, Tally> links_;
  IdVector<EndpointId, bool> in_collective_;
  std::vector<std::uint32_t> held_;  // the flows of a round that are held
};

}  // namespace weft::traffic
