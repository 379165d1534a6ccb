#pragma once

#include "routing/engines/common/adjacency.hpp"
#include "routing/engines/common/destinations.hpp"
#include "routing/engines/common/source_groups.hpp"
#include "routing/engines/common/switch_orders.hpp"

namespace weft::weave {

/// What all phases of the engine read.
struct Problem {
  const Fabric& fabric;
  const EngineOptions& options;
  const SwitchGraph& graph = fabric.graph();
  Adjacency adjacency{graph};
  SourceGroups sources{fabric};
  Destinations destinations = in_locality_order(sort_destinations(fabric, options), adjacency);

  Lid own_lid(SwitchId at) const { return fabric.node(at).address(management_port).lid; }

  /// The groups of adapters that are cabled to several switches.
  std::span<const SourceGroups::Group> multihomed() const {
    return std::span(sources.groups()).subspan(graph.switch_count());
  }
};

}  // namespace weft::weave
