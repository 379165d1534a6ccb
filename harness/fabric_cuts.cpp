#include "harness/fabric_cuts.hpp"

#include <map>

namespace weft::harness {
namespace {

/// Moves the ID down past the gap. False if it is in the gap.
template <class Id>
bool survives(Id& id, std::size_t first, std::size_t count) {
  if (raw(id) < first) return true;
  if (raw(id) < first + count) return false;
  id = static_cast<Id>(raw(id) - count);
  return true;
}

}  // namespace

void cut_nodes(FabricDraft& draft, std::size_t first, std::size_t count) {
  draft.nodes.erase(draft.nodes.begin() + first, draft.nodes.begin() + first + count);
  IdVector<CableId, Cable> cables;
  for (Cable cable : draft.cables) {
    if (survives(cable.a.node, first, count) && survives(cable.b.node, first, count)) cables.push_back(cable);
  }
  draft.cables = std::move(cables);
  if (draft.origin && !survives(draft.origin->node, first, count)) draft.origin.reset();
}

void cut_devices(EthernetNetwork& network, std::size_t first, std::size_t count) {
  network.devices.erase(network.devices.begin() + first, network.devices.begin() + first + count);
  std::vector<EthernetLink> links;
  for (EthernetLink link : network.links) {
    if (survives(link.a.device, first, count) && survives(link.b.device, first, count)) links.push_back(link);
  }
  network.links = std::move(links);
}

void cut_idle_ports(EthernetNetwork& network) {
  std::map<EthernetDeviceId, std::map<std::uint32_t, EthernetPortRef*>> used;
  for (EthernetLink& link : network.links) {
    for (EthernetPortRef* end : {&link.a, &link.b}) used[end->device][end->port] = end;
  }
  for (const auto& [id, ends] : used) {
    EthernetDevice& device = network.devices[id];
    if (device.is_host()) continue;
    std::vector<EthernetPort> ports;
    for (const auto& [position, end] : ends) {
      end->port = ports.size();
      ports.push_back(device.ports[position]);
    }
    device.ports = std::move(ports);
  }
}

}  // namespace weft::harness
