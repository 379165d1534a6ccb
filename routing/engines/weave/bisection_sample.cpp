#include "routing/engines/weave/bisection_sample.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "support/parallel.hpp"
#include "support/quick_random.hpp"
#include "support/random.hpp"

namespace weft::algorithms::weave {
namespace {

constexpr std::size_t flows_wanted = 30'000;
constexpr std::size_t most_pairings = 1000;
constexpr std::size_t flows_per_task = 1024;

}  // namespace

BisectionSample::BisectionSample(const Turns& turns, const ChannelWeights& weights, Targets hosts)
    : turns_(turns), weights_(weights), hosts_(std::move(hosts)) {}

void BisectionSample::draw() {
  std::vector<std::uint16_t> order(hosts_.size());
  std::iota(order.begin(), order.end(), 0);
  QuickRandom random(0);
  pairings_.resize(std::min(most_pairings, 1 + flows_wanted / (hosts_.size() / 2)));
  for (std::vector<std::uint16_t>& pairing : pairings_) {
    seeded_shuffle(order, random);
    pairing = order;
  }
}

double BisectionSample::bandwidth(const ForwardingTables& tables) {
  const std::size_t flows = hosts_.size() / 2;
  if (flows == 0) return 1;
  if (pairings_.empty()) draw();
  const std::size_t parts = 1 + flows / flows_per_task;  // of one pairing
  paths_.resize(pairings_.size() * parts);
  run_tasks(paths_.size(), [&](std::size_t task, std::size_t /*worker*/) {
    const std::vector<std::uint16_t>& pairing = pairings_[task / parts];
    std::vector<ChannelId> paths = std::move(paths_[task]);
    paths.clear();
    for (std::size_t flow = task % parts; flow < flows; flow += parts) {
      const std::span<const PortNumber> row = tables.toward(hosts_[pairing[2 * flow + 1]].lid);
      SwitchId at = hosts_[pairing[2 * flow]].root;
      while (paths.emplace_back(turns_.graph.channel_at(at, row[raw(at)])) != no_channel)
        at = turns_.to(paths.back());
    }
    paths_[task] = std::move(paths);
  });
  std::vector<double> sums(pairings_.size());
  run_tasks(sums.size(), [&](std::size_t pairing, std::size_t /*worker*/) {
    sums[pairing] = total_bandwidth(std::span(paths_).subspan(pairing * parts, parts));
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0) / static_cast<double>(sums.size() * flows);
}

double BisectionSample::total_bandwidth(std::span<const std::vector<ChannelId>> parts) const {
  IdVector<ChannelId, std::uint16_t> flows_on(weights_.size());
  for (const std::vector<ChannelId>& paths : parts) {
    for (const ChannelId channel : paths) {
      if (channel != no_channel) ++flows_on[channel];
    }
  }
  double sum = 0;
  float worst = 1;
  for (const std::vector<ChannelId>& paths : parts) {
    for (const ChannelId channel : paths) {
      if (channel == no_channel) {
        sum += 1.0 / std::exchange(worst, 1);
      } else {
        worst = std::max(worst, static_cast<float>(flows_on[channel]) * weights_[channel]);
      }
    }
  }
  return sum;
}

}  // namespace weft::algorithms::weave
