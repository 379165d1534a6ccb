#include "topologies/ethernet/segments.hpp"

#include "support/disjoint_sets.hpp"

namespace weft::eth {

EthernetSegments::EthernetSegments(const EthernetNetwork& network)
    : EthernetSegments(network, [&](EthernetDeviceId id) {
        return network.devices[id].kind == EthernetDeviceKind::UnmanagedSwitch;
      }) {}

EthernetSegments::EthernetSegments(const EthernetNetwork& network,
                                   const std::function<bool(EthernetDeviceId)>& passes_through) {
  for (const EthernetDevice& device : network.devices) {
    first_port_.push_back(peer_.size());
    peer_.resize(peer_.size() + device.ports.size());
  }
  const auto number = [&](EthernetPortRef port) { return first_port_[port.device] + port.port; };
  DisjointSets sets(peer_.size());
  for (const EthernetLink& link : network.links) {
    peer_[number(link.a)] = link.b;
    peer_[number(link.b)] = link.a;
    sets.join(number(link.a), number(link.b));
  }
  for (const EthernetDeviceId id : network.devices.ids()) {
    if (!passes_through(id)) continue;
    for (std::uint32_t port = 1; port < network.devices[id].ports.size(); ++port) {
      sets.join(number({id, 0}), number({id, port}));
    }
  }
  for (const EthernetDeviceId id : network.devices.ids()) {
    for (std::uint32_t port = 0; port < network.devices[id].ports.size(); ++port) {
      const std::uint32_t first = sets.find(number({id, port}));
      segment_.push_back(first == segment_.size() ? members_.add({}) : segment_[first]);
      if (!passes_through(id)) members_[segment_.back()].push_back({id, port});
    }
  }
}

}  // namespace weft::eth
