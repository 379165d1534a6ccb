// One machine: its Ethernet and InfiniBand networks, joined by host.
#pragma once

#include "discovery/ethernet/topology.hpp"
#include "topologies/fabric.hpp"

namespace weft::harness {

struct MachineModel {
  struct Object {
    // node, bmc, eth_switch, eth_router, eth_hidden_switch, eth_port, ib_switch, ib_adapter or ib_port
    std::string type;
    std::string name;
    std::string address;   // an IP address, or a LID
    std::string hardware;  // a MAC address, or a GUID
  };
  struct Relation {
    std::size_t a;
    std::size_t b;
    std::string type;  // contain, from a to b; eth or ib, both ways
  };

  std::vector<Object> objects;
  std::vector<Relation> relations;
  std::size_t joined_hosts = 0;  // in both networks
};

/// An Ethernet host and a machine with InfiniBand adapters are one node if their names agree, but for case
/// and domain.
MachineModel join_networks(const eth::Topology& ethernet, const std::optional<Fabric>& infiniband);

}  // namespace weft::harness
