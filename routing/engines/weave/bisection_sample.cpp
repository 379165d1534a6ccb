#include "routing/engines/weave/bisection_sample.hpp"

#include <algorithm>
#include <numeric>

#include "support/parallel.hpp"
#include "topologies/quick_random.hpp"
#include "topologies/random.hpp"

namespace weft::weave {
namespace {

constexpr std::size_t flows_wanted = 30'000;
constexpr std::size_t most_pairings = 1000;

struct Scratch {
  explicit Scratch(std::size_t channels) : flows_on(channels) {}

  IdVector<ChannelId, std::uint16_t> flows_on;
  std::vector<std::uint16_t> hosts;
  std::vector<ChannelId> paths;  // each ends in `no_channel`
};

}  // namespace

BisectionSample::BisectionSample(const Turns& turns, const ChannelWeights& weights, const Targets& hosts)
    : turns_(turns),
      weights_(weights),
      hosts_(hosts),
      pairings_(hosts.size() < 2 ? 0 : std::min(most_pairings, 1 + flows_wanted / (hosts.size() / 2))) {}

double BisectionSample::bandwidth(const ForwardingTables& tables) const {
  if (pairings_ == 0) return 1;
  std::vector<double> sums(pairings_);
  PerWorker<Scratch> workers;
  run_tasks(pairings_, [&](std::size_t pairing, std::size_t worker) {
    auto& [flows_on, hosts, paths] = workers.get(worker, weights_.size());
    hosts.resize(hosts_.size());
    std::iota(hosts.begin(), hosts.end(), 0);
    QuickRandom random(0, pairing);
    seeded_shuffle(hosts, random);
    paths.clear();
    for (std::size_t i = 0; i + 1 < hosts.size(); i += 2) {
      const std::span<const PortNumber> row = tables.toward(hosts_[hosts[i + 1]].lid);
      for (SwitchId at = hosts_[hosts[i]].root;; at = turns_.to(paths.back())) {
        if (paths.emplace_back(turns_.graph.channel_at(at, row[raw(at)])) == no_channel) break;
        ++flows_on[paths.back()];
      }
    }
    double sum = 0;
    float worst = 1;
    for (const ChannelId channel : paths) {
      if (channel == no_channel) {
        sum += 1.0 / std::exchange(worst, 1);
      } else {
        worst = std::max(worst, static_cast<float>(flows_on[channel]) * weights_[channel]);
      }
    }
    sums[pairing] = sum;
    std::ranges::fill(flows_on, 0);
  });
  const std::size_t flows = pairings_ * (hosts_.size() / 2);
  return std::accumulate(sums.begin(), sums.end(), 0.0) / static_cast<double>(flows);
}

}  // namespace weft::weave
