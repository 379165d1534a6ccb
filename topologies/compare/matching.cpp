#include "topologies/compare/matching.hpp"

#include <unordered_map>

#include <boost/algorithm/string/case_conv.hpp>

#include "topologies/node_names.hpp"

namespace weft::compare {
namespace {

void pair_by_port_guid(const Fabric& from, const Fabric& to,
                       IdVector<NodeId, std::optional<NodeId>>& partners) {
  std::unordered_map<Guid, PortRef> ports;
  for (const Endpoint& endpoint : to.graph().endpoints()) ports.emplace(endpoint.address.guid, endpoint.port);
  for (const Endpoint& endpoint : from.graph().endpoints()) {
    const auto found = ports.find(endpoint.address.guid);
    if (partners[endpoint.port.node] || found == ports.end() || found->second.port != endpoint.port.port)
      continue;
    // Between two formats that both give node GUIDs, different ones mean different nodes.
    const Guid port_guid = endpoint.address.guid;
    if (from.node(endpoint.port.node).guid == port_guid || to.node(found->second.node).guid == port_guid) {
      partners[endpoint.port.node] = found->second.node;
    }
  }
}

/// For each adapter of `from` that is only a further port of an adapter of `to`.
void pair_by_place(const Fabric& from, const Fabric& to, IdVector<NodeId, std::optional<NodeId>>& partners,
                   const IdVector<NodeId, std::optional<NodeId>>& back) {
  for (const Endpoint& endpoint : from.graph().endpoints()) {
    const PortRef port = endpoint.port;
    const Node& node = from.node(port.node);
    if (partners[port.node] || node.is_switch() || node.guid != endpoint.address.guid) continue;
    const auto peer = from.peer(port);
    const auto there =
        peer && partners[peer->node] ? to.peer({*partners[peer->node], peer->port}) : std::nullopt;
    if (!there || there->port != port.port || !back[there->node]) continue;
    const NodeId sibling = *back[there->node];
    if (from.node(sibling).description == node.description && !from.peer({sibling, port.port}))
      partners[port.node] = there->node;
  }
}

std::string full_name(const Node& node) { return boost::to_lower_copy(short_name(node)); }

std::string host_name(const Node& node) {
  const std::string name = full_name(node);
  return node.is_switch() ? name : name.substr(0, name.find(' '));
}

std::string short_host_name(const Node& node) { return std::string(without_domain(host_name(node))); }

using NameIndex = std::unordered_map<std::string, std::optional<NodeId>>;

/// A name that several nodes have leads to none.
NameIndex index_names(const Fabric& fabric, std::string (*name_of)(const Node&)) {
  NameIndex index;
  for (const NodeId id : fabric.nodes().ids()) {
    const auto [entry, fresh] =
        index.emplace((fabric.node(id).is_switch() ? "S" : "H") + name_of(fabric.node(id)), id);
    if (!fresh) entry->second.reset();
  }
  return index;
}

}  // namespace

Matching match_by_guid(const Fabric& expected, const Fabric& actual) {
  Matching matching(expected, actual);
  for (const NodeId id : expected.nodes().ids()) {
    if (const auto found = actual.find_node(expected.node(id).guid)) matching.pair(id, *found);
  }
  pair_by_port_guid(expected, actual, matching.to_actual);
  pair_by_port_guid(actual, expected, matching.to_expected);
  return matching;
}

Matching match_by_name(const Fabric& expected, const Fabric& actual) {
  Matching matching(expected, actual);
  for (const auto name_of : {full_name, host_name, short_host_name}) {
    const NameIndex actual_names = index_names(actual, name_of);
    for (const auto& [name, id] : index_names(expected, name_of)) {
      const auto found = actual_names.find(name);
      if (!id || found == actual_names.end() || !found->second) continue;
      if (!matching.to_actual[*id] && !matching.to_expected[*found->second])
        matching.pair(*id, *found->second);
    }
  }
  return matching;
}

void match_further_ports(const Fabric& expected, const Fabric& actual, Matching& matching) {
  pair_by_place(expected, actual, matching.to_actual, matching.to_expected);
  pair_by_place(actual, expected, matching.to_expected, matching.to_actual);
}

unsigned agreeing_cables(const Fabric& expected, const Fabric& actual, const Matching& matching,
                         NodeId node) {
  if (!matching.to_actual[node]) return 0;
  unsigned count = 0;
  for (const PortNumber port : expected.node(node).external_ports()) {
    const auto peer = expected.peer({node, port});
    if (!peer || !matching.to_actual[peer->node]) continue;
    if (actual.peer({*matching.to_actual[node], port}) ==
        PortRef{*matching.to_actual[peer->node], peer->port})
      ++count;
  }
  return count;
}

}  // namespace weft::compare
