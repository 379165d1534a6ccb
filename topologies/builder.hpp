#pragma once

#include <string>
#include <vector>

#include "topologies/fabric.hpp"

namespace weft::generators {

/// The GUID of the `number`th node of a fabric that has none of its own. No real device has it.
Guid made_up_guid(bool is_switch, std::size_t number);
bool is_made_up(Guid guid);

/// Builds a made-up fabric: hands out GUIDs in order and plugs each cable into the next free port.
class FabricBuilder {
 public:
  explicit FabricBuilder(std::string name, LinkRate rate = {});

  /// The switch has `radix` ports, or as many as get cabled if that is more.
  NodeId add_switch(std::string description, unsigned radix = 0, std::vector<int> coordinates = {});
  NodeId add_adapter(std::string description, NodeKind kind = NodeKind::Adapter);
  /// Adds one-port adapters called "node00001 HCA-1" and so on, cabled to `leaf`.
  void attach_hosts(NodeId leaf, unsigned count);
  /// Adds `count` parallel cables.
  void connect(NodeId a, NodeId b, unsigned count = 1);
  /// Leaves the free ports up to `port` empty.
  void skip_ports_through(NodeId id, unsigned port);

  FabricDraft& draft() { return draft_; }

  /// Assigns LIDs in node order and checks the result.
  Fabric finish() &&;
  /// Without LIDs or checks, as a generator returns it.
  FabricDraft finish_draft(std::string family) &&;

 private:
  NodeId add(NodeKind kind, std::string description, unsigned port_count);
  PortRef next_free_port(NodeId id);

  FabricDraft draft_;
  LinkRate rate_;
  IdVector<NodeId, unsigned> ports_used_;
  unsigned hosts_named_ = 0;
};

}  // namespace weft::generators
