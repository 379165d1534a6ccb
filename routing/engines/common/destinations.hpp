// The order in which engines take destinations.
#pragma once

#include <vector>

#include "routing/engine.hpp"

namespace weft {

struct Destination {
  Lid lid{};
  PortNumber last_port{};  // the table entry at the destination's own switch
};

/// Destinations that hang on one switch, and so share its shortest paths. The LIDs of a port are adjacent.
struct DestinationGroup {
  SwitchId root{};
  std::vector<Destination> destinations;
};

using DestinationGroups = std::vector<DestinationGroup>;

struct Destinations {
  /// Compute nodes, then I/O nodes, then the other hosts, less any class that is empty. Groups are in switch
  /// order.
  std::vector<DestinationGroups> host_classes;
  /// Switches, aggregation nodes and routers, whose routes add no load: a group for every switch.
  DestinationGroups management;
};

/// Throws InputError if a node list names a GUID that no adapter of the fabric has.
Destinations sort_destinations(const Fabric& fabric, const EngineOptions& options);

}  // namespace weft
