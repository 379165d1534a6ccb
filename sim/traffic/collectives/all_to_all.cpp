// Returns an all-to-all in the rounds in which NCCL sends it.
//
// In a round, every machine sends to the machine a fixed distance on. The distances follow the triangular
// numbers, so that near and far ones are mixed, and each channel runs a round of its own at the same time.
// Those rounds form a phase. A large job has too many flows to simulate, so a sample of its phases stands for
// all: one drawn from each of several equal stretches.

#include <algorithm>
#include <bit>
#include <memory>

#include "sim/traffic/collectives/schedules.hpp"
#include "support/quick_random.hpp"

namespace weft::traffic {
namespace {

constexpr std::size_t exchange_channels = 16;  // as NCCL has between H100 machines
/// These two keep a phase within a few hundred MB, and the default sample within seconds.
constexpr std::size_t most_phase_flows = 1 << 21;
constexpr std::size_t most_sampled_flows = 1 << 22;
/// A flow that is split over all its paths takes about this many times the work.
constexpr std::size_t split_flow_cost = 32;

std::vector<std::size_t> triangular_distances(std::size_t count) {
  std::vector<std::size_t> distances;
  const std::size_t period = std::bit_ceil(count);
  for (std::size_t i = 1; i < period; ++i) {
    if (const std::size_t distance = i * (i + 1) / 2 % period; distance < count)
      distances.push_back(distance);
  }
  return distances;
}

/// A round is given by three distances: between domains, between their machines, and between their GPUs.
class ExchangeRounds {
 public:
  ExchangeRounds(const GpuLayout& layout, std::span<const RankGroup> groups, bool pxn)
      : pxn_(pxn), ports_per_rank_(layout.ports_per_rank) {
    std::size_t domains = 0;
    std::size_t narrowest = SIZE_MAX;
    for (const RankGroup& group : groups) {
      domains = std::max(domains, groups_.emplace_back(by_domain(layout, group)).size());
      for (const DomainGpus& domain : groups_.back()) {
        machines_ = std::max(machines_, domain.size());
        for (const MachineGpus& machine : domain) {
          gpus_ = std::max(gpus_, machine.size());
          narrowest = std::min(narrowest, machine.size());
        }
      }
    }
    distances_ = triangular_distances(domains);
    // With PXN, all of a machine's data for one GPU passes the same two ports, and can be one flow.
    if (pxn && narrowest == gpus_ && layout.spreading != Spreading::PathEach) merged_ = gpus_;
  }

  std::size_t count() const { return distances_.size() * machines_ * per_machine(); }
  /// The rounds in which one machine sends all its data for another.
  std::size_t per_machine() const { return gpus_ / merged_; }
  /// The pairs of GPUs that a transfer serves.
  std::size_t merged() const { return merged_; }

  void append(std::size_t round, std::vector<Transfer>& transfers) const {
    const std::size_t distance = distances_[round / per_machine() / machines_];
    for (const std::vector<DomainGpus>& domains : groups_) {
      for (std::size_t domain = 0; domain < domains.size() && distance < domains.size(); ++domain) {
        const DomainGpus& targets = domains[(domain + distance) % domains.size()];
        for (std::size_t machine = 0; machine < domains[domain].size(); ++machine) {
          const std::size_t target = (machine + round / per_machine()) % machines_;
          if (target < targets.size())
            connect(domains[domain][machine], targets[target], round % per_machine(), transfers);
        }
      }
    }
  }

  GpuWork work() const {
    GpuWork work{.fabric_steps = 1.0 * distances_.size() * machines_, .sends_direct = true};
    for (const std::vector<DomainGpus>& domains : groups_) {
      double ranks = 0;
      for (const DomainGpus& domain : domains) ranks += gpu_count(domain);
      for (const DomainGpus& domain : domains) {
        const double near = gpu_count(domain);
        work.inner_steps = std::max(work.inner_steps, near - 1);
        for (const MachineGpus& machine : domain) {
          const double relayed = pxn_ ? (ranks - near) * (1 - 1.0 / machine.size()) : 0;
          work.sent = std::max(work.sent, (near - 1 + relayed) / ranks);
        }
      }
    }
    return work;
  }

 private:
  void connect(const MachineGpus& from, const MachineGpus& to, std::size_t distance,
               std::vector<Transfer>& transfers) const {
    for (std::size_t receiver = 0; receiver < to.size(); ++receiver) {
      const std::size_t sender = (receiver + distance) % gpus_;
      if (sender >= from.size()) continue;
      const Gpu& relay = from[pxn_ && receiver < from.size() ? receiver : sender];
      for (Rank port = 0; port < ports_per_rank_; ++port)
        transfers.push_back({relay.port + port, to[receiver].port + port});
    }
  }

  bool pxn_;
  unsigned ports_per_rank_;
  std::vector<std::vector<DomainGpus>> groups_;
  std::vector<std::size_t> distances_;
  std::size_t machines_ = 0;  // of the largest domain
  std::size_t gpus_ = 0;      // of the largest machine
  std::size_t merged_ = 1;
};

}  // namespace

Schedule all_to_all_schedule(const GpuLayout& layout, std::span<const RankGroup> groups,
                             const ExchangeOptions& options) {
  const auto rounds = std::make_shared<const ExchangeRounds>(layout, groups, options.pxn);
  if (rounds->count() == 0) return {one_phase({}), 0, rounds->work()};
  const std::size_t round_cost = layout.gpus.size() * layout.ports_per_rank *
                                 (layout.spreading == Spreading::AllPaths ? split_flow_cost : 1);
  const std::size_t at_once =
      std::clamp<std::size_t>(most_phase_flows / round_cost, 1, exchange_channels * rounds->per_machine());
  const std::size_t whole = (rounds->count() + at_once - 1) / at_once;
  const std::size_t quick = std::max<std::size_t>(1, most_sampled_flows / (round_cost * at_once));
  const std::size_t phases = std::min(whole, options.phases > 0 ? options.phases : quick);

  QuickRandom random(options.seed);
  std::vector<std::pair<std::size_t, std::size_t>> chosen;  // the first round of a phase, and its end
  double simulated = 0;
  for (std::size_t i = 0; i < phases; ++i) {
    const std::size_t stretch = i * whole / phases;
    const std::size_t first = (stretch + random.below((i + 1) * whole / phases - stretch)) * at_once;
    simulated += chosen.emplace_back(first, std::min(first + at_once, rounds->count())).second - first;
  }
  const auto phase = [rounds, chosen](std::size_t number) {
    std::vector<Transfer> transfers;
    for (auto [round, end] = chosen[number]; round < end; ++round) rounds->append(round, transfers);
    return transfers;
  };
  const double block = 1.0 / (groups[0].size() * layout.ports_per_rank);
  return {{phases, phase}, block * rounds->merged() * rounds->count() / simulated, rounds->work(), whole};
}

}  // namespace weft::traffic
