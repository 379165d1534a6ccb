#include "sim/ib/locate.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "topologies/scanner.hpp"

namespace weft::ib {
namespace {

std::optional<std::uint64_t> whole_number(std::string_view text, int base) {
  Scanner scanner(text);
  const auto number = scanner.take_number(base);
  return scanner.rest().empty() ? number : std::nullopt;
}

std::optional<Guid> guid_in(std::string_view name) {
  const auto number =
      name.starts_with("0x") || name.starts_with("0X") ? whole_number(name, 16) : std::nullopt;
  return number.value_or(0) != 0 ? std::optional(Guid{*number}) : std::nullopt;
}

template <class Test>
std::vector<NodeId> nodes_where(const Fabric& fabric, Test test) {
  std::vector<NodeId> found;
  for (const NodeId id : fabric.nodes().ids()) {
    if (test(fabric.node(id))) found.push_back(id);
  }
  return found;
}

std::vector<NodeId> nodes_called(const Fabric& fabric, std::string_view name) {
  if (const auto guid = guid_in(name)) {
    if (const auto node = fabric.find_node(*guid)) return {*node};
    return nodes_where(fabric, [&](const Node& node) {
      return std::ranges::count(node.ports, *guid, &PortAddress::guid) > 0;
    });
  }
  return nodes_described_as(fabric, name);
}

PortRef first_end_port(const Fabric& fabric, NodeId id) {
  const Node& node = fabric.node(id);
  if (node.is_switch()) return {id, management_port};
  if (node.port_count() == 0) throw InputError(describe(node) + " has no port");
  for (const PortNumber port : node.external_ports()) {
    if (fabric.cable_at({id, port})) return {id, port};
  }
  return {id, PortNumber{1}};
}

PortRef default_port(const Fabric& fabric) {
  if (fabric.nodes().empty()) throw InputError("the fabric has no InfiniBand node");
  const auto origin = fabric.draft().origin;
  if (origin && (fabric.cable_at(*origin) || fabric.node(origin->node).is_switch())) return *origin;
  for (const NodeId id : fabric.nodes().ids()) {
    const Node& node = fabric.node(id);
    if (node.kind != NodeKind::Adapter || node.port_count() == 0) continue;
    if (const PortRef port = first_end_port(fabric, id); fabric.cable_at(port)) return port;
  }
  return first_end_port(fabric,
                        fabric.graph().switch_count() > 0 ? fabric.graph().node_of(SwitchId{0}) : NodeId{0});
}

}  // namespace

std::vector<NodeId> nodes_described_as(const Fabric& fabric, std::string_view name) {
  auto found =
      nodes_where(fabric, [&](const Node& node) { return trimmed(node.description) == trimmed(name); });
  if (!found.empty()) return found;
  return nodes_where(fabric, [&](const Node& node) { return Scanner(node.description).take_word() == name; });
}

NodeId locate_node(const Fabric& fabric, std::string_view name) {
  const std::vector<NodeId> found = nodes_called(fabric, name);
  if (found.empty()) throw InputError(fmt::format("no node has the name or GUID '{}'", name));
  if (found.size() > 1) {
    throw InputError(fmt::format("{} nodes are called '{}'; give a GUID, such as that of {}", found.size(),
                                 name, describe(fabric.node(found[0]))));
  }
  return found[0];
}

PortRef locate_port(const Fabric& fabric, std::string_view name) {
  const std::size_t slash = name.rfind('/');
  const auto number =
      slash == std::string_view::npos ? std::nullopt : whole_number(name.substr(slash + 1), 10);
  if (number && nodes_called(fabric, name).empty()) {
    const NodeId id = locate_node(fabric, name.substr(0, slash));
    const Node& node = fabric.node(id);
    if (*number > node.port_count() || (*number == 0 && !node.is_switch())) {
      throw InputError(fmt::format("{} has no port {}", describe(node), *number));
    }
    return {id, static_cast<PortNumber>(*number)};
  }
  const NodeId id = locate_node(fabric, name);
  for (const PortNumber port : fabric.node(id).external_ports()) {
    if (fabric.node(id).ports[port].guid == guid_in(name) && fabric.cable_at({id, port})) return {id, port};
  }
  return first_end_port(fabric, id);
}

PortRef locate_end_port(const Fabric& fabric, std::string_view name) {
  const PortRef port = name.empty() ? default_port(fabric) : locate_port(fabric, name);
  return fabric.node(port.node).is_switch() ? PortRef{port.node, management_port} : port;
}

}  // namespace weft::ib
