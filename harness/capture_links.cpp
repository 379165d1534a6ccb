#include "harness/capture_links.hpp"

#include <algorithm>

#include "harness/ethernet/expected_links.hpp"
#include "harness/ethernet/links_csv.hpp"
#include "topologies/node_names.hpp"

namespace weft::harness {
namespace {

/// The links are in the order of their names, which does not depend on where a capture was taken.
eth::Topology cables_as_links(const Fabric& fabric, const NodeNames& names) {
  eth::Topology topology;
  for (const NodeId id : fabric.nodes().ids()) {
    const Node& node = fabric.node(id);
    const std::span<const NodeId> meant = names.find(node.description);
    const bool unique = meant.size() == 1 && meant[0] == id && !short_name(node).empty() &&
                        !node.description.starts_with(' ') && !node.description.ends_with(' ');
    topology.nodes.push_back({unique ? node.description : to_string(node.guid), node.is_switch()});
  }
  const auto key = [&](PortRef at) {
    return std::tuple(!fabric.node(at.node).is_switch(), std::string_view(topology.nodes[raw(at.node)].name),
                      at.port);
  };
  std::vector<std::pair<PortRef, PortRef>> cables;
  for (const Cable& cable : fabric.cables())
    cables.push_back(key(cable.a) < key(cable.b) ? std::pair(cable.a, cable.b) : std::pair(cable.b, cable.a));
  std::ranges::sort(cables, {}, [&](const auto& cable) { return key(cable.first); });
  const auto end = [&](PortRef at) {
    return eth::End{topology.nodes[raw(at.node)].name, std::to_string(raw(at.port)), no_mac, raw(at.node)};
  };
  for (const auto& [a, b] : cables) topology.links.push_back({end(a), end(b)});
  return topology;
}

bool is_inside_switch(const Fabric& fabric, const eth::Link& link) {
  return fabric.node(static_cast<NodeId>(link.b.node)).kind == NodeKind::Aggregation;
}

}  // namespace

std::string cables_csv(const Fabric& fabric) {
  std::vector<eth::Link> links = cables_as_links(fabric, NodeNames(fabric.draft())).links;
  std::erase_if(links, [&](const eth::Link& link) { return is_inside_switch(fabric, link); });
  return eth::links_csv(links);
}

eth::Score score_cables(const Fabric& fabric, const std::string& links_file, bool partial) {
  const NodeNames names(fabric.draft());
  const eth::Topology found = cables_as_links(fabric, names);
  eth::KnownPorts ports;
  for (const Node& node : fabric.nodes()) {
    ports.emplace_back();
    for (unsigned port = 1; port <= node.port_count(); ++port)
      ports.back().push_back({std::to_string(port), fmt::format("p{}", port)});
  }
  const eth::DeviceFinder devices = [&](const std::string& name) {
    std::vector<std::size_t> nodes;
    for (const NodeId id : names.find(name)) nodes.push_back(raw(id));
    return nodes;
  };
  return eth::compare_links(
             eth::read_links_csv(read_text_file(links_file)).links, found, ports, devices,
             {.partial = partial,
              .is_optional = [&](const eth::Link& link) { return is_inside_switch(fabric, link); }})
      .score;
}

}  // namespace weft::harness
