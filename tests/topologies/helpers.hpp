#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "support/log.hpp"
#include "topologies/builder.hpp"
#include "topologies/format.hpp"

namespace weft::test {

/// Collects the warnings given while it lives.
class CollectedWarnings {
 public:
  CollectedWarnings()
      : previous_(
            set_log_sink([this](LogLevel, std::string_view message) { text_.append(message) += '\n'; })) {}
  CollectedWarnings(const CollectedWarnings&) = delete;
  CollectedWarnings& operator=(const CollectedWarnings&) = delete;
  ~CollectedWarnings() { set_log_sink(previous_); }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
  LogSink previous_;
};

inline Fabric fabric_from(std::string text, const formats::ReadOptions& options = {}) {
  return Fabric(formats::read_fabric({"input", std::move(text)}, options));
}

inline NodeId node_called(const Fabric& fabric, std::string_view description) {
  for (const NodeId id : fabric.nodes().ids()) {
    if (fabric.node(id).description == description) return id;
  }
  throw std::out_of_range("no node is called " + std::string(description));
}

inline PortRef port_of(const Fabric& fabric, std::string_view description, unsigned port) {
  return {node_called(fabric, description), static_cast<PortNumber>(port)};
}

/// An island of two switches with one name and a loopback, adapters back to back with one port GUID, and an
/// adapter without a cable.
inline void add_odd_nodes(FabricDraft& draft) {
  const NodeId island = draft.add_node(NodeKind::Switch, Guid{0x10}, "twin", 4);
  const NodeId islet = draft.add_node(NodeKind::Switch, Guid{0x20}, "twin", 4);
  const NodeId a = draft.add_node(NodeKind::Adapter, Guid{0x30}, "a", 1);
  const NodeId b = draft.add_node(NodeKind::Adapter, Guid{0x40}, "b", 1);
  draft.add_node(NodeKind::Adapter, Guid{0x50}, "alone", 1);
  draft.nodes[b].ports.back().guid = Guid{0x31};
  draft.cables.push_back({{island, PortNumber{1}}, {islet, PortNumber{1}}});
  draft.cables.push_back({{island, PortNumber{2}}, {island, PortNumber{3}}});
  draft.cables.push_back({{a, PortNumber{1}}, {b, PortNumber{1}}});
  assign_missing_lids(draft);
}

/// Two switches with a double cable and a loopback; a two-port adapter on both, and an aggregation node.
inline FabricDraft odd_draft() {
  generators::FabricBuilder builder("odd");
  const NodeId left = builder.add_switch("left", 8);
  const NodeId right = builder.add_switch("right", 8);
  const NodeId dual = builder.add_adapter("dual HCA-1");
  builder.connect(left, right, 2);
  builder.connect(left, left);
  builder.connect(dual, left);
  builder.connect(dual, right);
  builder.connect(builder.add_adapter("Aggregation Node", NodeKind::Aggregation), right);
  return std::move(builder).finish().draft();
}

}  // namespace weft::test
