#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "routing/engines/common/destinations.hpp"

namespace weft::algorithms {

/// What one route adds to a channel's load.
using ChannelWeights = IdVector<ChannelId, float>;

/// All 1 or, `by_rate`, the fastest rate over the channel's. An unknown rate counts as the fastest.
ChannelWeights channel_weights(const SwitchGraph& graph, bool by_rate);

/// Counts of host routes on each channel, and the schedule that lets threads add to them.
///
/// Groups of destinations are routed in batches. Each group of a batch sees the loads from before the batch
/// and its own changes, no others. Batches depend only on the fabric and sums of integers have no order, so
/// the result is the same at any thread count. A batch takes its groups from far apart in their list,
/// where they tend to share few channels.
class ChannelLoads {
 public:
  /// Counts are modulo 2^32, which 49,151 LIDs squared stays below; that lets a change be negative.
  using Counts = IdVector<ChannelId, std::uint32_t>;
  /// Routes one group and adds to `change`. `worker` is below `worker_limit()` and in use by this call alone.
  using Job = std::function<void(const DestinationGroup& group, std::size_t worker, Counts& change)>;

  ChannelLoads(const SwitchGraph& graph, bool weigh_by_rate);

  const Counts& routes() const { return routes_; }
  const ChannelWeights& weights() const { return weights_; }
  /// False if all weights are 1.
  bool weighted() const { return weighted_; }

  /// Runs `job` on every group, `batch_size` at a time.
  void run_batches(const DestinationGroups& groups, std::size_t batch_size, const Job& job);

 private:
  void merge_changes();

  Counts routes_;
  ChannelWeights weights_;
  bool weighted_ = false;
  std::vector<Counts> changes_;  // by worker; empty until used
};

/// The largest batch that costs little balance. Below 32 groups it is 1, and routing is sequential.
std::size_t batch_size_for(const DestinationGroups& groups);

}  // namespace weft::algorithms
