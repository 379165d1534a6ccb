// Generates the management network of a cluster: hosts, chassis, access, distribution and core switches.
#pragma once

#include "topologies/draft.hpp"

namespace weft::eth {

struct ManagementLayout {
  unsigned hosts_per_chassis = 0;  // behind one unmanaged switch; 0 cables hosts to access switches
  unsigned access_ports = 40;      // hosts, or chassis, on one access switch
  unsigned access_per_distribution = 8;
  unsigned uplink_cables = 2;  // from access to distribution; several form an aggregate
  unsigned core_switches = 2;  // each reaches every distribution switch, so spanning tree blocks all but one
  unsigned networks = 1;       // separate copies, with a port of every host in each
  bool shared_bmc = true;      // a BMC on each host's first port, in a VLAN of its own
  unsigned agent_every = 64;   // one host in so many runs an agent and LLDP; 0 for none
};

constexpr ManagementLayout lomonosov_management{.hosts_per_chassis = 32, .access_ports = 5};
constexpr ManagementLayout lomonosov2_management{.access_ports = 32, .networks = 2};
constexpr ManagementLayout chebyshev_management{.hosts_per_chassis = 10, .access_ports = 12};

/// The same draft and layout give the same network. Throws InputError for a layout that cannot be built.
EthernetNetwork generate_management_network(const FabricDraft& draft, const ManagementLayout& layout = {});

}  // namespace weft::eth
