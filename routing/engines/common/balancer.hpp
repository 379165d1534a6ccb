#pragma once

#include <memory>
#include <vector>

#include "routing/engines/common/adjacency.hpp"
#include "routing/engines/common/channel_loads.hpp"

namespace weft {

/// A channel's cost: its load over `typical_load`, raised to the power 2^`squarings`.
/// Steeper costs trade mean congestion for a lower peak.
struct LoadCost {
  float typical_load = 1;
  int squarings = 0;

  float operator()(float load) const {
    if (squarings == 0) return load;
    constexpr float steepest = 8;  // keeps the power finite
    float cost = load < steepest * typical_load ? load / typical_load : steepest;
    for (int i = 0; i < squarings; ++i) cost *= cost;
    return cost;
  }
};

/// Routes destinations along their cheapest shortest paths, and keeps the loads.
class Balancer {
 public:
  Balancer(const Adjacency& adjacency, ChannelLoads& loads, ForwardingTables& tables);
  ~Balancer();

  /// Routes destinations that have no entries yet.
  ///
  /// The groups of a batch would all rush to the channels that were idle before it. So each counts its own
  /// routes several times over, as if half the batch had chosen alike, and fills only its share of any gap.
  void route(const DestinationGroups& groups);
  /// Takes each destination's load off and routes it again. Its routes must be shortest paths.
  void reroute(const DestinationGroups& groups, std::size_t batch_size, LoadCost cost);

 private:
  class Worker;
  struct Pass {
    bool again = false;
    float own_weight = 1;
    LoadCost cost;
  };
  void sweep(const DestinationGroups& groups, std::size_t batch_size, const Pass& pass);

  const Adjacency& adjacency_;
  ChannelLoads& loads_;
  ForwardingTables& tables_;
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace weft
