#include "report/exports/properties.hpp"

#include <algorithm>

#include <re2/re2.h>

#include "topologies/node_kind.hpp"

namespace weft::exports {
namespace {

using Values = std::vector<std::string>;

/// The properties that nodes and edges share, in the order of `shared_values`.
std::vector<Property> shared_properties() {
  using enum PropertyType;
  return {{"ibName", Text},   {"ibGuid", Text}, {"ibLid", Integer}, {"ibPortNum", Integer},
          {"ibHca", Integer}, {"ibLeaf", Text}, {"ibSpine", Text}};
}

Values shared_values(const std::string& name, const ChipName& chip, const PortAddress& address,
                     unsigned port) {
  return {name,
          std::to_string(raw(address.guid)),
          std::to_string(raw(address.lid)),
          std::to_string(port),
          std::to_string(chip.hca),
          std::to_string(chip.leaf),
          std::to_string(chip.spine)};
}

PortAddress first_address(const Node& node) {
  const auto found =
      std::ranges::find_if(node.ports, [](const PortAddress& port) { return port.lid != no_lid; });
  return found == node.ports.end() ? PortAddress{node.guid} : *found;
}

void add_identities(const Fabric& fabric, PropertyGraph& graph) {
  graph.properties = shared_properties();
  IdVector<NodeId, ChipName> chips;
  for (const Node& node : fabric.nodes()) {
    const ChipName& chip = chips.emplace_back(split_description(node.description));
    graph.labels.nodes.push_back(chip.label());
    const Values values = shared_values(chip.name, chip, first_address(node), node.port_count());
    for (std::size_t i = 0; i < values.size(); ++i) graph.properties[i].nodes.push_back(values[i]);
  }
  const auto label = [&](PortRef port) {
    return fmt::format("{}/P{:02}", graph.labels.nodes[port.node], port.port);
  };
  for (const analysis::DirectionId id : analysis::directions(fabric)) {
    const PortRef from = analysis::sender(fabric, id);
    graph.labels.edges.push_back(label(from) + " <--> " + label(analysis::receiver(fabric, id)));
    const Values values = shared_values(label(from), chips[from.node],
                                        fabric.node(from.node).address(from.port), raw(from.port));
    for (std::size_t i = 0; i < values.size(); ++i) graph.properties[i].edges.push_back(values[i]);
  }
}

}  // namespace

std::string ChipName::label() const {
  if (spine > 0) return fmt::format("{}/S{:02}", name, spine);
  if (leaf > 0) return fmt::format("{}/L{:02}", name, leaf);
  return hca > 0 ? fmt::format("{}/H{:02}", name, hca) : name;
}

ChipName split_description(const std::string& description) {
  static const RE2 adapter(R"(([\w.-]+) +HCA-(\d{1,4}) *)");
  static const RE2 module(R"((?:MF0;)?([\w.-]+)[: ][\w-]+[/ ]([LS])(\d{1,4})[/ ]U1)");
  static const RE2 managed(R"(MF0;([\w.-]+):[\w-]+/U1)");
  ChipName chip;
  std::string role;
  if (RE2::FullMatch(description, adapter, &chip.name, &chip.hca)) return chip;
  if (RE2::FullMatch(description, managed, &chip.name)) return chip;
  if (!RE2::FullMatch(description, module, &chip.name, &role, &chip.leaf)) return {description};
  if (role == "S") std::swap(chip.leaf, chip.spine);
  return chip;
}

PropertyGraph property_graph(const report::FabricView& view) {
  const Fabric& fabric = view.fabric;
  PropertyGraph graph{.labels = {"viewLabel"},
                      .places = layout::place_nodes(fabric, layout::lay_out(fabric))};
  add_identities(fabric, graph);
  const auto on_nodes = [&](const std::string& name, const auto& value) {
    Property& property = graph.properties.emplace_back(Property{name});
    for (const Node& node : fabric.nodes()) property.nodes.emplace_back(value(node));
  };
  const auto on_edges = [&](const std::string& name, PropertyType type, const auto& value) {
    Property& property = graph.properties.emplace_back(Property{name, type});
    for (const analysis::DirectionId id : analysis::directions(fabric))
      property.edges.emplace_back(value(id));
  };
  const auto rate = [&](analysis::DirectionId id) { return fabric.cables()[analysis::cable_of(id)].rate; };
  on_nodes("ibDescription", [](const Node& node) { return node.description; });
  on_nodes("ibKind", [](const Node& node) { return to_string(node.kind); });
  on_nodes("ibNodeGuid", [](const Node& node) { return to_string(node.guid); });
  on_edges("ibWidth", PropertyType::Text,
           [&](analysis::DirectionId id) { return to_string(rate(id).width); });
  on_edges("ibSpeed", PropertyType::Text,
           [&](analysis::DirectionId id) { return to_string(rate(id).speed); });
  if (!view.routings.empty()) {
    const analysis::CableRoutes& counts = view.routings[0].view->cables;
    on_edges("ibRoutesOutbound", PropertyType::Integer,
             [&](analysis::DirectionId id) { return std::to_string(counts.destinations[id]); });
    on_edges("ibRouteCount", PropertyType::Real,
             [&](analysis::DirectionId id) { return std::to_string(counts.routes[id]); });
  }
  if (!view.counters) return graph;
  for (const analysis::CounterMetric& metric : view.counters->metrics) {
    std::string name = metric.name;
    while (name.starts_with("view") || std::ranges::count(graph.properties, name, &Property::name) > 0)
      name.insert(0, "counter ");
    on_edges(name, PropertyType::Real, [&](analysis::DirectionId id) {
      return metric.values[id] ? fmt::format("{}", *metric.values[id]) : "";
    });
  }
  return graph;
}

}  // namespace weft::exports
