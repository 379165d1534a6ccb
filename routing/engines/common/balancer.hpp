#pragma once

#include <memory>
#include <vector>

#include "routing/engines/common/adjacency.hpp"
#include "routing/engines/common/channel_loads.hpp"

namespace weft::algorithms {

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
  /// Routes the destinations at one LID offset above 0, once the lower ones have their entries. Each starts
  /// with the routes of a neighbour's lower LID, which are balanced. It is then routed again, off the paths
  /// of its own lower LIDs where there are others.
  void route_further_lids(const DestinationGroups& groups);

 private:
  class Worker;
  enum class Pass { First, Count, Again };
  void run_pass(const DestinationGroups& groups, Pass pass);

  const Adjacency& adjacency_;
  ChannelLoads& loads_;
  ForwardingTables& tables_;
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace weft::algorithms
