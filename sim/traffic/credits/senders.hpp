// Jobs as sources of packets: each rank draws destinations in proportion to what its pattern sends them.
#pragma once

#include <algorithm>
#include <memory>

#include "sim/traffic/placement.hpp"

namespace weft::traffic::credits {

struct Sender {
  const Job* job = nullptr;
  Rank rank = 0;
  double intensity = 1;                              // its volume over that of the job's busiest rank
  std::vector<Rank> targets;                         // empty if all ranks of other machines are, alike
  std::vector<double> running;                       // sums of their volumes
  std::shared_ptr<const std::vector<Rank>> machine;  // the ranks of its own, in order, if it has several

  EndpointId host() const { return job->hosts[rank]; }

  /// `draw` is at least 0 and below 1.
  EndpointId destination(double draw) const {
    if (targets.empty()) {
      const std::span<const Rank> own = machine ? std::span<const Rank>(*machine) : std::span(&rank, 1);
      auto other = static_cast<Rank>(draw * (job->hosts.size() - own.size()));
      for (const Rank skipped : own) other += other < skipped ? 0 : 1;
      return job->hosts[other];
    }
    const auto chosen = std::lower_bound(running.begin(), running.end(), draw * running.back());
    return job->hosts[targets[chosen - running.begin()]];
  }
};

/// Phases are mixed; of a random pattern, only the first draw is used. Traffic inside a machine is left out.
std::vector<Sender> senders_of(const Network& network, std::span<const Job> jobs);

}  // namespace weft::traffic::credits
