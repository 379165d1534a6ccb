// Generates the management network of a cluster: hosts, chassis, access, distribution and core switches.
#pragma once

#include "topologies/draft.hpp"

namespace weft::eth {

struct ManagementLayout {
  unsigned hosts_per_chassis = 0;  // behind one unmanaged switch; 0 cables hosts to access switches
  unsigned access_ports = 40;      // hosts, or chassis, on one access switch
  unsigned networks = 1;           // separate copies, with a port of every host in each
};

constexpr ManagementLayout lomonosov_management{.hosts_per_chassis = 32, .access_ports = 5};
constexpr ManagementLayout lomonosov2_management{.access_ports = 32, .networks = 2};
constexpr ManagementLayout chebyshev_management{.hosts_per_chassis = 10, .access_ports = 12};

/// The same draft and layout give the same network. Throws InputError for a layout that cannot be built.
EthernetNetwork generate_management_network(const FabricDraft& draft, const ManagementLayout& layout = {});

}  // namespace weft::eth
