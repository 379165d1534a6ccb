// Generates the management network of a cluster: hosts, chassis, access, distribution and core switches.
#pragma once

#include <string>
#include <vector>

#include "topologies/draft.hpp"

namespace weft {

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

/// One computer and its InfiniBand adapters.
struct Machine {
  std::string name;
  std::vector<Guid> adapters;
};

/// Groups adapters by the host name that starts their description, as in "luna-0001 mlx5_0", in node order.
/// An adapter whose description is a factory default, or is another's too, is a machine of its own with its
/// GUID in the name. Names are unique.
std::vector<Machine> machines(const FabricDraft& draft);

/// The same draft and layout give the same network. Throws InputError for a layout that cannot be built.
EthernetNetwork generate_management_network(const FabricDraft& draft, const ManagementLayout& layout = {});

}  // namespace weft
