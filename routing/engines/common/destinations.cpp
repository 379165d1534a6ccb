#include "routing/engines/common/destinations.hpp"

#include <algorithm>
#include <unordered_map>

#include "support/error.hpp"

namespace weft {
namespace {

IdVector<EndpointId, bool> listed_hosts(const Fabric& fabric, const std::vector<Guid>& guids,
                                        std::string_view list_name) {
  const auto& endpoints = fabric.graph().endpoints();
  IdVector<EndpointId, bool> listed(endpoints.size());
  if (guids.empty()) return listed;
  std::unordered_map<Guid, bool> matched;
  for (const Guid guid : guids) matched[guid] = false;
  for (const EndpointId id : endpoints.ids()) {
    if (!endpoints[id].is_host()) continue;
    for (const Guid guid : {endpoints[id].address.guid, fabric.node(endpoints[id].port.node).guid}) {
      if (const auto found = matched.find(guid); found != matched.end()) listed[id] = found->second = true;
    }
  }
  for (const Guid guid : guids) {
    if (!matched[guid]) {
      throw InputError(
          fmt::format("{} is listed as {} node, but no host has that GUID", to_string(guid), list_name));
    }
  }
  return listed;
}

void append(DestinationGroups& groups, const Endpoint& endpoint) {
  if (groups.empty() || groups.back().root != endpoint.attached) groups.push_back({endpoint.attached, {}});
  std::uint8_t offset = 0;
  for (const Lid lid : endpoint.lids())
    groups.back().destinations.push_back({lid, endpoint.switch_port, offset++});
}

}  // namespace

Destinations sort_destinations(const Fabric& fabric, const EngineOptions& options) {
  const auto compute = listed_hosts(fabric, options.compute_nodes, "a compute");
  const auto io = listed_hosts(fabric, options.io_nodes, "an I/O");
  Destinations result{.host_classes = std::vector<DestinationGroups>(3)};
  const SwitchGraph& graph = fabric.graph();
  for (const SwitchId root : graph.switches()) {
    for (const EndpointId id : graph.endpoints_at(root)) {
      const Endpoint& endpoint = graph.endpoints()[id];
      const bool computes = options.compute_nodes.empty() ? !io[id] : compute[id];
      const std::size_t host_class = computes ? 0 : io[id] ? 1 : 2;
      append(endpoint.is_host() ? result.host_classes[host_class] : result.management, endpoint);
    }
  }
  std::erase_if(result.host_classes, [](const DestinationGroups& groups) { return groups.empty(); });
  return result;
}

unsigned lid_offsets(const Destinations& destinations) {
  unsigned offsets = 1;
  for (const DestinationGroups& groups : destinations.host_classes) {
    for (const DestinationGroup& group : groups) {
      for (const Destination& destination : group.destinations)
        offsets = std::max(offsets, destination.offset + 1U);
    }
  }
  return offsets;
}

std::vector<DestinationGroups> hosts_at_offset(const Destinations& destinations, unsigned offset) {
  std::vector<DestinationGroups> classes = destinations.host_classes;
  for (DestinationGroups& groups : classes) {
    for (DestinationGroup& group : groups)
      std::erase_if(group.destinations, [&](const Destination& other) { return other.offset != offset; });
    std::erase_if(groups, [](const DestinationGroup& group) { return group.destinations.empty(); });
  }
  std::erase_if(classes, [](const DestinationGroups& groups) { return groups.empty(); });
  return classes;
}

}  // namespace weft
