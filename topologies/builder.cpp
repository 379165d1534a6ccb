#include "topologies/builder.hpp"

#include <utility>

#include "support/error.hpp"

namespace weft::generators {
namespace {

// The locally administered bit is set, so no real device has these GUIDs.
constexpr std::uint64_t switch_guid_base = 0x0200'0001'0000'0000;
constexpr std::uint64_t adapter_guid_base = 0x0200'0002'0000'0000;
constexpr std::uint64_t guids_per_node = 256;

}  // namespace

Guid made_up_guid(bool is_switch, std::size_t number) {
  return Guid{(is_switch ? switch_guid_base : adapter_guid_base) + guids_per_node * number};
}

bool is_made_up(Guid guid) {
  const std::uint64_t base = raw(guid) >> 32 << 32;
  return base == switch_guid_base || base == adapter_guid_base;
}

FabricBuilder::FabricBuilder(std::string name, LinkRate rate)
    : draft_{.name = std::move(name)}, rate_(rate) {}

NodeId FabricBuilder::add(NodeKind kind, std::string description, unsigned port_count) {
  ports_used_.push_back(0);
  return draft_.add_node(kind, made_up_guid(kind == NodeKind::Switch, ports_used_.size()),
                         std::move(description), port_count);
}

NodeId FabricBuilder::add_switch(std::string description, unsigned radix, std::vector<int> coordinates) {
  const NodeId id = add(NodeKind::Switch, std::move(description), radix);
  draft_.nodes[id].coordinates = std::move(coordinates);
  return id;
}

NodeId FabricBuilder::add_adapter(std::string description, NodeKind kind) {
  return add(kind, std::move(description), 1);
}

void FabricBuilder::attach_hosts(NodeId leaf, unsigned count) {
  for (unsigned i = 0; i < count; ++i)
    connect(add_adapter(fmt::format("node{:05} HCA-1", ++hosts_named_)), leaf);
}

PortRef FabricBuilder::next_free_port(NodeId id) {
  Node& node = draft_.nodes[id];
  const unsigned port = ++ports_used_[id];
  if (port > max_ports) {
    throw InputError(fmt::format("'{}' needs more than the limit of {} ports", node.description, max_ports));
  }
  if (port > node.port_count())
    node.ports.push_back({node.is_switch() ? Guid{} : Guid{raw(node.guid) + port}});
  return {id, static_cast<PortNumber>(port)};
}

void FabricBuilder::connect(NodeId a, NodeId b, unsigned count) {
  for (unsigned i = 0; i < count; ++i) draft_.cables.push_back({next_free_port(a), next_free_port(b), rate_});
}

void FabricBuilder::skip_ports_through(NodeId id, unsigned port) {
  while (ports_used_[id] < port) next_free_port(id);
}

FabricDraft FabricBuilder::finish_draft(std::string family) && {
  draft_.family = std::move(family);
  return std::move(draft_);
}

Fabric FabricBuilder::finish() && {
  assign_missing_lids(draft_);
  return Fabric(std::move(draft_));
}

}  // namespace weft::generators
