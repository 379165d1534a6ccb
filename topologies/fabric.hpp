#pragma once

#include <memory>
#include <optional>
#include <string>

#include "topologies/draft.hpp"
#include "topologies/switch_graph.hpp"

namespace weft {

/// A checked, immutable fabric. Copies share their data. To change one, edit a copy of `draft()`.
class Fabric {
 public:
  /// Throws InputError unless node GUIDs are unique, cables join existing ports with at most one on each,
  /// and every addressed port has valid LIDs of its own (see `assign_missing_lids`).
  explicit Fabric(FabricDraft draft);

  const FabricDraft& draft() const;
  const SwitchGraph& graph() const;

  const std::string& name() const { return draft().name; }
  const IdVector<NodeId, Node>& nodes() const { return draft().nodes; }
  const IdVector<CableId, Cable>& cables() const { return draft().cables; }
  const EthernetNetwork& ethernet() const { return draft().ethernet; }
  const Node& node(NodeId id) const { return nodes()[id]; }
  const Node& node(SwitchId id) const { return node(graph().node_of(id)); }

  /// Nothing if the port is not cabled or does not exist.
  std::optional<CableId> cable_at(PortRef port) const;
  std::optional<PortRef> peer(PortRef port) const;

  std::optional<NodeId> find_node(Guid node_guid) const;
  /// The endpoint that owns the LID, as its base LID or through its LMC.
  std::optional<EndpointId> find_endpoint(Lid lid) const;
  Lid top_lid() const;

 private:
  struct Data;
  std::shared_ptr<const Data> data_;
};

/// For messages: `"leaf-3" (0x0002c90200000010)`, and the same with ` port 7`.
std::string describe(const Node& node);
std::string describe(const Node& node, PortNumber port);

}  // namespace weft
