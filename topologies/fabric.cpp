#include "topologies/fabric.hpp"

#include <unordered_map>

#include "support/error.hpp"

namespace weft {
namespace {

using CableByPort = IdVector<NodeId, IdVector<PortNumber, std::optional<CableId>>>;

std::unordered_map<Guid, NodeId> index_nodes(const FabricDraft& draft) {
  std::unordered_map<Guid, NodeId> index(draft.nodes.size());
  for (const NodeId id : draft.nodes.ids()) {
    const Node& node = draft.nodes[id];
    if (node.ports.empty() || node.port_count() > max_ports) {
      throw InputError(fmt::format("{} must have port 0 and at most {} more", describe(node), max_ports));
    }
    if (const auto [earlier, fresh] = index.emplace(node.guid, id); !fresh) {
      throw InputError(
          fmt::format("{} has the GUID of {}", describe(node), describe(draft.nodes[earlier->second])));
    }
  }
  return index;
}

CableByPort index_cables(const FabricDraft& draft) {
  CableByPort index(draft.nodes.size());
  for (const NodeId id : draft.nodes.ids()) index[id].resize(draft.nodes[id].ports.size());
  for (const CableId id : draft.cables.ids()) {
    for (const PortRef end : {draft.cables[id].a, draft.cables[id].b}) {
      if (raw(end.node) >= draft.nodes.size()) throw InputError("a cable ends at a node that does not exist");
      const Node& node = draft.nodes[end.node];
      if (end.port == management_port || raw(end.port) > node.port_count()) {
        throw InputError(fmt::format("a cable ends at {}, which does not exist", describe(node, end.port)));
      }
      if (index[end.node][end.port])
        throw InputError(fmt::format("{} has two cables", describe(node, end.port)));
      index[end.node][end.port] = id;
    }
  }
  return index;
}

IdVector<Lid, std::optional<EndpointId>> index_lids(const FabricDraft& draft, const SwitchGraph& graph) {
  IdVector<Lid, std::optional<EndpointId>> index(1);
  for (const EndpointId id : graph.endpoints().ids()) {
    const Endpoint& endpoint = graph.endpoints()[id];
    const PortAddress& address = endpoint.address;
    const auto refuse = [&](std::string_view fault) {
      return InputError(fmt::format("{} has LID {} with LMC {}, which {}",
                                    describe(draft.nodes[endpoint.port.node], endpoint.port.port),
                                    address.lid, address.lmc, fault));
    };
    if (address.lid == no_lid || raw(address.lid) > max_unicast_lid || address.lmc > max_lmc ||
        raw(address.lid) % address.lid_count() != 0) {
      throw refuse("is not a valid unicast address");
    }
    index.resize(std::max<std::size_t>(index.size(), raw(address.lid) + address.lid_count()));
    for (const Lid lid : endpoint.lids()) {
      if (index[lid]) throw refuse("another port has too");
      index[lid] = id;
    }
  }
  return index;
}

}  // namespace

struct Fabric::Data {
  explicit Data(FabricDraft source) : draft(std::move(source)) { validate(draft.ethernet); }

  FabricDraft draft;
  std::unordered_map<Guid, NodeId> node_by_guid = index_nodes(draft);
  CableByPort cable_by_port = index_cables(draft);
  SwitchGraph graph{draft};
  IdVector<Lid, std::optional<EndpointId>> endpoint_by_lid = index_lids(draft, graph);
};

Fabric::Fabric(FabricDraft draft) : data_(std::make_shared<const Data>(std::move(draft))) {}

const FabricDraft& Fabric::draft() const { return data_->draft; }
const SwitchGraph& Fabric::graph() const { return data_->graph; }

std::optional<CableId> Fabric::cable_at(PortRef port) const {
  const auto& cables_by_port = data_->cable_by_port[port.node];
  return raw(port.port) < cables_by_port.size() ? cables_by_port[port.port] : std::nullopt;
}

std::optional<PortRef> Fabric::peer(PortRef port) const {
  const auto id = cable_at(port);
  if (!id) return std::nullopt;
  const Cable& cable = cables()[*id];
  return cable.a == port ? cable.b : cable.a;
}

std::optional<NodeId> Fabric::find_node(Guid node_guid) const {
  const auto found = data_->node_by_guid.find(node_guid);
  if (found == data_->node_by_guid.end()) return std::nullopt;
  return found->second;
}

std::optional<EndpointId> Fabric::find_endpoint(Lid lid) const {
  return lid <= top_lid() ? data_->endpoint_by_lid[lid] : std::nullopt;
}

Lid Fabric::top_lid() const { return static_cast<Lid>(data_->endpoint_by_lid.size() - 1); }

std::string describe(const Node& node) {
  return fmt::format("\"{}\" ({})", node.description, to_string(node.guid));
}
std::string describe(const Node& node, PortNumber port) {
  return fmt::format("{} port {}", describe(node), port);
}

}  // namespace weft
