#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "topologies/fabric.hpp"

namespace weft::dumps {

/// Finds what a GUID in a file stands for. Files name a node by its own GUID or by that of a port.
class GuidIndex {
 public:
  explicit GuidIndex(const Fabric& fabric) {
    for (const EndpointId id : fabric.graph().endpoints().ids()) {
      const Endpoint& endpoint = fabric.graph().endpoints()[id];
      by_node_[fabric.node(endpoint.port.node).guid].push_back(id);
      by_port_[endpoint.address.guid].push_back(id);
    }
  }

  /// The endpoints of the node with this GUID, else the port's; empty if the fabric has neither.
  std::span<const EndpointId> node(Guid guid) const { return find(guid, by_node_, by_port_); }
  /// The same, trying ports first.
  std::span<const EndpointId> port(Guid guid) const { return find(guid, by_port_, by_node_); }

 private:
  using Map = std::unordered_map<Guid, std::vector<EndpointId>>;

  static std::span<const EndpointId> find(Guid guid, const Map& first, const Map& second) {
    for (const Map* map : {&first, &second}) {
      if (const auto found = map->find(guid); found != map->end()) return found->second;
    }
    return {};
  }

  Map by_node_;
  Map by_port_;
};

}  // namespace weft::dumps
