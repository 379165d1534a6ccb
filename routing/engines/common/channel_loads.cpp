#include "routing/engines/common/channel_loads.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "support/parallel.hpp"

namespace weft::algorithms {

ChannelWeights channel_weights(const SwitchGraph& graph, bool by_rate) {
  ChannelWeights weights(graph.channels().size(), 1.0F);
  if (!by_rate) return weights;
  double fastest = 0;
  for (const Channel& channel : graph.channels()) fastest = std::max(fastest, data_rate_gbps(channel.rate));
  for (const ChannelId id : weights.ids()) {
    if (const double rate = data_rate_gbps(graph.channels()[id].rate); rate > 0)
      weights[id] = static_cast<float>(fastest / rate);
  }
  return weights;
}

ChannelLoads::ChannelLoads(const SwitchGraph& graph, bool weigh_by_rate)
    : routes_(graph.channels().size()),
      weights_(channel_weights(graph, weigh_by_rate)),
      weighted_(std::ranges::any_of(weights_, [](float weight) { return weight != 1; })),
      changes_(worker_limit()) {}

void ChannelLoads::run_batches(const DestinationGroups& groups, std::size_t batch_size, const Job& job) {
  const std::size_t batches = (groups.size() + batch_size - 1) / batch_size;
  for (std::size_t batch = 0; batch < batches; ++batch) {
    run_tasks((groups.size() - batch + batches - 1) / batches, [&](std::size_t i, std::size_t worker) {
      changes_[worker].resize(routes_.size());
      job(groups[batch + i * batches], worker, changes_[worker]);
    });
    merge_changes();
  }
}

void ChannelLoads::merge_changes() {
  constexpr std::size_t grain = 16384;
  run_tasks(1 + routes_.size() / grain, [&](std::size_t task, std::size_t /*worker*/) {
    std::uint32_t* __restrict total = routes_.data();
    const std::size_t last = std::min(routes_.size(), (task + 1) * grain);
    for (Counts& counts : changes_) {
      if (counts.empty()) continue;
      std::uint32_t* __restrict change = counts.data();
      for (std::size_t i = task * grain; i < last; ++i) total[i] += std::exchange(change[i], 0);
    }
  });
}

std::size_t batch_size_for(const DestinationGroups& groups) {
  return std::bit_floor(std::max(std::clamp<std::size_t>(groups.size() / 16, 1, 8), groups.size() / 40));
}

}  // namespace weft::algorithms
