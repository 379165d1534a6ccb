// The property graph as GraphML. It is printed an element at a time, as a whole document in memory takes
// several times the size of its text.
#include <algorithm>
#include <sstream>

#include <fmt/format.h>
#include <pugixml.hpp>

#include "report/exports/exports.hpp"
#include "report/exports/properties.hpp"
#include "report/text/text_table.hpp"
#include "topologies/formats/plain_graph.hpp"

namespace weft::exports {
namespace {

/// The values of one property, for nodes or for edges.
struct Key {
  std::string id;
  const std::vector<std::string>& values;
};

pugi::xml_node append_data(pugi::xml_node parent, const char* key, const std::string& value) {
  pugi::xml_node data = parent.append_child("data");
  data.append_attribute("key") = key;
  data.text() = xml_characters(value).c_str();
  return data;
}

class GraphmlPrinter {
 public:
  using Attributes = std::initializer_list<std::pair<const char*, std::string>>;

  /// With the values that `keys` have at `index`.
  void element(const char* name, Attributes attributes, const std::vector<Key>& keys = {},
               std::size_t index = 0) {
    scratch_.reset();
    pugi::xml_node node = scratch_.append_child(name);
    for (const auto& [key, value] : attributes) node.append_attribute(key) = xml_characters(value).c_str();
    for (const Key& key : keys) {
      if (!key.values[index].empty()) append_data(node, key.id.c_str(), key.values[index]);
    }
    node.print(text_, " ");
  }
  void data(const char* key, const std::string& value) {
    if (value.empty()) return;
    scratch_.reset();
    append_data(scratch_, key, value).print(text_, " ");
  }
  void markup(std::string_view line) { text_ << line << '\n'; }
  std::string finish() && { return std::move(text_).str(); }

 private:
  pugi::xml_document scratch_;
  std::ostringstream text_;
};

/// What else reading the file back needs. A property is left out if every value is the one that is assumed.
void add_fabric_properties(const Fabric& fabric, std::vector<Property>& properties) {
  using enum PropertyType;
  for (Property& property : properties) {
    formats::GraphEdge edge{.directed = true};
    const bool is_counter = property.type == Real && property.name != "ibRouteCount";
    if (is_counter && set_attribute(edge, property.name, "")) property.name.insert(0, "counter ");
  }
  const auto unless_zero = [](unsigned value) { return value == 0 ? "" : std::to_string(value); };
  Property system{"ibSystemGuid"}, vendor{"ibVendorId", Integer}, device{"ibDeviceId", Integer},
      enhanced{"ibEnhancedPort0", Integer}, coordinates{"coordinates"}, lmc{"ibLmc", Integer},
      peer{"ibPeerPortNum", Integer};
  for (const Node& node : fabric.nodes()) {
    system.nodes.push_back(node.system_guid == node.guid ? "" : to_string(node.system_guid));
    vendor.nodes.push_back(unless_zero(node.vendor_id));
    device.nodes.push_back(unless_zero(node.device_id));
    enhanced.nodes.push_back(unless_zero(node.enhanced_port0 ? 1 : 0));
    coordinates.nodes.push_back(fmt::format("{}", fmt::join(node.coordinates, ",")));
    lmc.nodes.push_back(unless_zero(node.ports[management_port].lmc));
  }
  for (const analysis::DirectionId id : analysis::directions(fabric)) {
    const PortRef from = analysis::sender(fabric, id);
    lmc.edges.push_back(unless_zero(fabric.node(from.node).address(from.port).lmc));
    peer.edges.push_back(unless_zero(raw(analysis::receiver(fabric, id).port)));
  }
  for (Property* property : {&system, &vendor, &device, &enhanced, &coordinates, &lmc, &peer}) {
    if (std::ranges::all_of(property->nodes, &std::string::empty)) property->nodes.clear();
    if (std::ranges::all_of(property->edges, &std::string::empty)) property->edges.clear();
    properties.push_back(std::move(*property));
  }
}

std::vector<Property> all_properties(const report::FabricView& view) {
  PropertyGraph graph = property_graph(view);
  add_fabric_properties(view.fabric, graph.properties);
  Property x{"x", PropertyType::Real}, y{"y", PropertyType::Real};
  for (const layout::Point& place : graph.places) {
    x.nodes.push_back(fmt::format("{:.1f}", 100 * place.x));
    y.nodes.push_back(fmt::format("{:.1f}", 100 * place.y));
  }
  graph.labels.name = "label";
  graph.properties.insert(graph.properties.begin(), {graph.labels, x, y});
  return std::move(graph.properties);
}

}  // namespace

std::string write_graphml(const report::FabricView& view) {
  const Fabric& fabric = view.fabric;
  const std::vector<Property> properties = all_properties(view);
  GraphmlPrinter printer;
  printer.markup(R"(<?xml version="1.0"?>)");
  printer.markup(R"(<graphml xmlns="http://graphml.graphdrawing.org/xmlns">)");

  std::vector<Key> node_keys, edge_keys;
  for (const Property& property : properties) {
    const auto declare = [&](const char* element, const std::vector<std::string>& values,
                             std::vector<Key>& keys) {
      if (values.empty()) return;
      keys.push_back({fmt::format("k{}", node_keys.size() + edge_keys.size()), values});
      printer.element("key", {{"id", keys.back().id},
                              {"for", element},
                              {"attr.name", property.name},
                              {"attr.type", property_type_names.at(raw(property.type))}});
    };
    declare("node", property.nodes, node_keys);
    declare("edge", property.edges, edge_keys);
  }

  const std::array<std::pair<const char*, std::string>, 2> about{
      {{"name", fabric.name()}, {"family", fabric.draft().family}}};
  for (const auto& [key, value] : about)
    printer.element("key", {{"id", key}, {"for", "graph"}, {"attr.name", key}, {"attr.type", "string"}});

  const auto name = [](NodeId id) { return fmt::format("n{}", raw(id)); };
  printer.markup(R"(<graph edgedefault="directed">)");
  for (const auto& [key, value] : about) printer.data(key, value);
  for (const NodeId id : fabric.nodes().ids())
    printer.element("node", {{"id", name(id)}}, node_keys, raw(id));
  for (const analysis::DirectionId id : analysis::directions(fabric)) {
    printer.element("edge",
                    {{"source", name(analysis::sender(fabric, id).node)},
                     {"target", name(analysis::receiver(fabric, id).node)}},
                    edge_keys, raw(id));
  }
  printer.markup("</graph>\n</graphml>");
  return std::move(printer).finish();
}

}  // namespace weft::exports
