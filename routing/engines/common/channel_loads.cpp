#include "routing/engines/common/channel_loads.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace weft {

ChannelLoads::ChannelLoads(const SwitchGraph& graph, bool weigh_by_rate)
    : routes_(graph.channels().size()),
      weights_(routes_.size(), 1.0F),
      changes_(tbb::this_task_arena::max_concurrency()) {
  if (!weigh_by_rate) return;
  double fastest = 0;
  for (const Channel& channel : graph.channels()) fastest = std::max(fastest, data_rate_gbps(channel.rate));
  for (const ChannelId id : graph.channels().ids()) {
    const double rate = data_rate_gbps(graph.channels()[id].rate);
    if (rate == 0 || rate == fastest) continue;  // an unknown rate counts as the fastest
    weights_[id] = static_cast<float>(fastest / rate);
    weighted_ = true;
  }
}

float ChannelLoads::peak() const {
  float peak = 1;
  for (const ChannelId id : routes_.ids())
    peak = std::max(peak, static_cast<float>(routes_[id]) * weights_[id]);
  return peak;
}

void ChannelLoads::sweep(const DestinationGroups& groups, std::size_t batch_size, const Job& job) {
  const std::size_t batches = (groups.size() + batch_size - 1) / batch_size;
  for (std::size_t batch = 0; batch < batches; ++batch) {
    tbb::parallel_for(batch, groups.size(), batches, [&](std::size_t group) {
      const std::size_t worker = tbb::this_task_arena::current_thread_index();
      changes_[worker].resize(routes_.size());
      job(groups[group], worker, changes_[worker]);
    });
    merge_changes();
  }
}

void ChannelLoads::merge_changes() {
  constexpr std::size_t grain = 8192;
  tbb::parallel_for(
      tbb::blocked_range<std::size_t>(0, routes_.size(), grain),
      [&](const auto& range) {
        std::uint32_t* __restrict total = routes_.data();
        const std::size_t last = range.end();
        for (Counts& counts : changes_) {
          if (counts.empty()) continue;
          std::uint32_t* __restrict change = counts.data();
          for (std::size_t i = range.begin(); i < last; ++i) total[i] += std::exchange(change[i], 0);
        }
      },
      tbb::static_partitioner());
}

std::size_t batch_size_for(const DestinationGroups& groups) {
  return std::bit_floor(std::max(std::clamp<std::size_t>(groups.size() / 16, 1, 8), groups.size() / 64));
}

}  // namespace weft
