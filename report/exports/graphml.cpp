// The property graph as GraphML. It is printed an element at a time, as a whole document in memory takes
// several times the size of its text.
#include <sstream>

#include <pugixml.hpp>

#include "report/exports/exports.hpp"
#include "report/exports/properties.hpp"
#include "report/text/text_table.hpp"

namespace weft::exports {
namespace {

/// The values of one property, for nodes or for edges.
struct Key {
  std::string id;
  const std::vector<std::string>& values;
};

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
      if (key.values[index].empty()) continue;
      pugi::xml_node data = node.append_child("data");
      data.append_attribute("key") = key.id.c_str();
      data.text() = xml_characters(key.values[index]).c_str();
    }
    node.print(text_, " ");
  }
  void markup(std::string_view line) { text_ << line << '\n'; }
  std::string finish() && { return std::move(text_).str(); }

 private:
  pugi::xml_document scratch_;
  std::ostringstream text_;
};

std::vector<Property> with_labels_and_places(PropertyGraph graph) {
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
  const std::vector<Property> properties = with_labels_and_places(property_graph(view));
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

  const auto name = [](NodeId id) { return fmt::format("n{}", raw(id)); };
  printer.markup(R"(<graph edgedefault="directed">)");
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
