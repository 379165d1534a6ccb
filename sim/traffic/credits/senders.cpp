#include "sim/traffic/credits/senders.hpp"

#include <map>

namespace weft::traffic::credits {
namespace {

/// Needs no list of all pairs.
void add_uniform_senders(const Network& network, const Job& job, std::vector<Sender>& all) {
  std::map<EndpointId, std::shared_ptr<std::vector<Rank>>> by_machine;
  for (Rank rank = 0; rank < job.hosts.size(); ++rank) {
    auto& ranks = by_machine[network.machine_of(job.hosts[rank])];
    if (!ranks) ranks = std::make_shared<std::vector<Rank>>();
    ranks->push_back(rank);
  }
  if (by_machine.size() < 2) return;
  std::size_t most_targets = 0;
  for (const auto& machine : by_machine)
    most_targets = std::max(most_targets, job.hosts.size() - machine.second->size());
  for (Rank rank = 0; rank < job.hosts.size(); ++rank) {
    const auto& own = by_machine[network.machine_of(job.hosts[rank])];
    all.push_back({.job = &job,
                   .rank = rank,
                   .intensity = static_cast<double>(job.hosts.size() - own->size()) / most_targets,
                   .machine = own->size() > 1 ? own : nullptr});
  }
}

void add_listed_senders(const Network& network, const Job& job, std::vector<Sender>& all) {
  std::vector<Sender> ranks;
  for (Rank rank = 0; rank < job.hosts.size(); ++rank) ranks.push_back({&job, rank});
  double most = 0;
  for (std::size_t phase = 0; phase < (job.pattern.sampled ? 1 : job.pattern.phases); ++phase) {
    for (const Transfer& transfer : job.pattern.phase(phase)) {
      if (network.machine_of(job.hosts[transfer.from]) == network.machine_of(job.hosts[transfer.to]))
        continue;
      Sender& sender = ranks[transfer.from];
      sender.running.push_back(transfer.volume + (sender.targets.empty() ? 0 : sender.running.back()));
      sender.targets.push_back(transfer.to);
      most = std::max(most, sender.running.back());
    }
  }
  for (Sender& sender : ranks) {
    if (sender.targets.empty()) continue;
    sender.intensity = sender.running.back() / most;
    all.push_back(std::move(sender));
  }
}

}  // namespace

std::vector<Sender> senders_of(const Network& network, std::span<const Job> jobs) {
  std::vector<Sender> all;
  for (const Job& job : jobs)
    (job.pattern.every_pair ? add_uniform_senders : add_listed_senders)(network, job, all);
  return all;
}

}  // namespace weft::traffic::credits
