// Jobs as sources of packets: each rank draws destinations in proportion to what its pattern sends them.
#pragma once

#include <algorithm>

#include "sim/traffic/placement.hpp"

namespace weft::traffic::credits {

struct Sender {
  const Job* job = nullptr;
  Rank rank = 0;
  double intensity = 1;         // its volume over that of the job's busiest rank
  std::vector<Rank> targets;    // empty if all other ranks are, alike
  std::vector<double> running;  // sums of their volumes

  EndpointId host() const { return job->hosts[rank]; }

  /// `draw` is at least 0 and below 1.
  EndpointId destination(double draw) const {
    if (targets.empty()) {
      const auto other = static_cast<Rank>(draw * (job->hosts.size() - 1));
      return job->hosts[other < rank ? other : other + 1];
    }
    const auto chosen = std::lower_bound(running.begin(), running.end(), draw * running.back());
    return job->hosts[targets[chosen - running.begin()]];
  }
};

/// Phases are mixed; of a random pattern, only the first draw is used.
inline std::vector<Sender> senders_of(std::span<const Job> jobs) {
  std::vector<Sender> all;
  for (const Job& job : jobs) {
    std::vector<Sender> ranks;
    for (Rank rank = 0; rank < job.hosts.size(); ++rank) ranks.push_back({&job, rank});
    const std::size_t phases = job.pattern.every_pair ? 0 : (job.pattern.sampled ? 1 : job.pattern.phases);
    double most = 0;
    for (std::size_t phase = 0; phase < phases; ++phase) {
      for (const Transfer& transfer : job.pattern.phase(phase)) {
        Sender& sender = ranks[transfer.from];
        sender.running.push_back(transfer.volume + (sender.targets.empty() ? 0 : sender.running.back()));
        sender.targets.push_back(transfer.to);
        most = std::max(most, sender.running.back());
      }
    }
    for (Sender& sender : ranks) {
      if (!sender.targets.empty()) sender.intensity = sender.running.back() / most;
      if (!sender.targets.empty() || job.pattern.every_pair) all.push_back(std::move(sender));
    }
  }
  return all;
}

}  // namespace weft::traffic::credits
