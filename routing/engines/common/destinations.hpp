// The order in which engines take destinations.
#pragma once

#include <algorithm>
#include <vector>

#include "routing/engine.hpp"

namespace weft {

struct Destination {
  Lid lid{};
  PortNumber last_port{};   // the table entry at the destination's own switch
  std::uint8_t offset = 0;  // from the base LID of its port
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

/// A bit for each of the 64 next lower LIDs of the destination's port that `at` sends out of `port`.
inline std::uint64_t lower_lids_by_port(const ForwardingTables& tables, Destination destination, SwitchId at,
                                        PortNumber port) {
  std::uint64_t lids = 0;
  for (unsigned below = std::min<unsigned>(destination.offset, 64); below > 0; --below)
    lids = lids << 1 | (tables.port(at, static_cast<Lid>(raw(destination.lid) - below)) == port ? 1 : 0);
  return lids;
}

/// The most LIDs that a host has.
unsigned lid_offsets(const Destinations& destinations);

/// The host classes with just the LIDs at one offset. A job usually sends to one offset, so the engines
/// balance each on its own.
std::vector<DestinationGroups> hosts_at_offset(const Destinations& destinations, unsigned offset);

}  // namespace weft
