// A discovery result as a network, which can be drawn, saved as a fabric and emulated.
#pragma once

#include "harness/ethernet/expected_links.hpp"
#include "topologies/fabric.hpp"

namespace weft::eth {

struct FoundNetwork {
  EthernetNetwork network;                                 // a port's speed is 0 if it is not known
  std::vector<std::optional<EthernetDeviceId>> device_of;  // by node; a station without a link is left out
};

/// Each segment gets an unmanaged switch. Names and addresses that are absent or shared are made up, as a
/// network needs unique ones.
FoundNetwork network_of(const Topology& topology, const KnownPorts& ports);

/// A fabric with that network and no InfiniBand, to be emulated.
Fabric fabric_of(const Topology& topology, const KnownPorts& ports, const std::string& name);

/// What a page shows of a network whose truth is not known.
struct FoundMap {
  std::string name;
  Topology topology;
  FoundNetwork found;
  std::optional<LinkComparison> comparison;
};

}  // namespace weft::eth
