#pragma once

#include <vector>

#include "routing/engines/common/switch_orders.hpp"
#include "routing/engines/weave/loads.hpp"

namespace weft::algorithms::weave {

/// The hosts of one class, at one LID offset.
struct HostClass {
  DestinationGroups groups;
  Targets targets = targets_of(groups);
};
/// In the order in which they are balanced. Each adds to the loads of those before it.
using HostClasses = std::vector<HostClass>;

/// What all phases of the engine read.
struct Problem {
  const Fabric& fabric;
  const EngineOptions& options;
  const SwitchGraph& graph = fabric.graph();
  Adjacency adjacency{graph};
  Turns turns{graph};
  ChannelWeights weights = channel_weights(graph, !options.ignore_rates);
  Destinations destinations = sort_destinations(fabric, options);

  /// The cost of one pass over all hosts, in visits to a channel. Settling a switch takes as long as eight.
  double pass_work() const {
    return static_cast<double>(graph.host_count() * (graph.channels().size() + 8 * graph.switch_count()));
  }
  /// As many passes as cost about `work` together, within the given limits.
  int passes_for(double work, int fewest, int most) const;

  /// The base LIDs of all hosts.
  Targets hosts() const;
  /// A LID of each switch without hosts. With `hosts`, these have all the different routes at offset 0.
  Targets hostless_switches() const;
  /// Gives each other LID of a switch, aggregation node or router the routes of one of the above.
  void copy_management_routes(ForwardingTables& tables) const;
};

HostClasses host_classes(const Destinations& destinations, unsigned lid_offset);

}  // namespace weft::algorithms::weave
