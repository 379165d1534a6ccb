#include "topologies/locate.hpp"

#include "support/error.hpp"
#include "support/whole_number.hpp"
#include "topologies/scanner.hpp"

namespace weft {
namespace {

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

std::optional<PortRef> named_port(const Fabric& fabric, const NodeNames& names, std::string_view name) {
  if (const std::span<const NodeId> whole = names.find(name); !whole.empty()) {
    const Node& node = fabric.node(whole[0]);
    for (const PortNumber port : node.external_ports()) {
      if (whole.size() == 1 && node.ports[port].guid == guid_in(trimmed(name)) &&
          fabric.cable_at({whole[0], port}))
        return PortRef{whole[0], port};
    }
    return std::nullopt;
  }
  const std::size_t slash = name.rfind('/');
  if (slash == std::string_view::npos) return std::nullopt;
  const auto number = whole_number<std::uint64_t>(trimmed(name.substr(slash + 1)));
  if (!number) return std::nullopt;
  const NodeId id = names.node(name.substr(0, slash));
  const Node& node = fabric.node(id);
  if (*number > node.port_count() || (*number == 0 && !node.is_switch()))
    throw InputError(fmt::format("{} has no port {}", describe(node), *number));
  return PortRef{id, static_cast<PortNumber>(*number)};
}

PortRef locate_port(const Fabric& fabric, std::string_view name) {
  const NodeNames names(fabric.draft());
  const std::optional<PortRef> port = named_port(fabric, names, name);
  return port ? *port : first_end_port(fabric, names.node(name));
}

PortRef locate_end_port(const Fabric& fabric, std::string_view name) {
  const PortRef port = name.empty() ? default_port(fabric) : locate_port(fabric, name);
  return fabric.node(port.node).is_switch() ? PortRef{port.node, management_port} : port;
}

}  // namespace weft
