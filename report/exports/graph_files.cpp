// The property graph in the languages of Tulip and Graphviz.

#include <boost/algorithm/string/replace.hpp>

#include "report/exports/exports.hpp"
#include "report/exports/properties.hpp"
#include "report/text/text_table.hpp"

namespace weft::exports {
namespace {

/// As both Tulip and Graphviz read strings.
std::string in_quotes(std::string_view text) {
  std::string result = "\"";
  for (const char c : xml_characters(std::string(text))) {
    if (c == '"' || c == '\\' || c == '\n') result += '\\';
    result += c == '\n' ? 'n' : c;
  }
  return result + '"';
}

/// Graphviz reads "&lt;" in a label as "<".
std::string dot_label(const std::string& text) {
  return in_quotes(boost::replace_all_copy(text, "&", "&amp;"));
}

std::string tlp_property(const Property& property, std::string_view type, std::string_view node_default,
                         std::string_view edge_default) {
  std::string text = fmt::format("(property 0 {} {}\n(default \"{}\" \"{}\")\n", type,
                                 in_quotes(property.name), node_default, edge_default);
  const auto add = [&](std::string_view element, const std::vector<std::string>& values) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (!values[i].empty()) text += fmt::format("({} {} {})\n", element, i, in_quotes(values[i]));
    }
  };
  add("node", property.nodes);
  add("edge", property.edges);
  return text + ")\n";
}

std::string tlp_appearance(const Fabric& fabric, const PropertyGraph& graph) {
  constexpr double scale = 10;
  Property places{"viewLayout"}, sizes{"viewSize"}, colours{"viewColor"};
  for (const NodeId id : fabric.nodes().ids()) {
    const bool is_switch = fabric.node(id).is_switch();
    places.nodes.push_back(
        fmt::format("({:.2f},{:.2f},0)", scale * graph.places[id].x, scale * graph.places[id].y));
    sizes.nodes.emplace_back(is_switch ? "(4,4,1)" : "");
    colours.nodes.emplace_back(is_switch ? "(0,114,178,255)" : "");
  }
  return tlp_property(places, "layout", "(0,0,0)", "()") +
         tlp_property(sizes, "size", "(1,1,1)", "(0.125,0.125,0.5)") +
         tlp_property(colours, "color", "(230,159,0,255)", "(150,150,150,120)");
}

}  // namespace

std::string write_tlp(const report::FabricView& view) {
  const Fabric& fabric = view.fabric;
  const PropertyGraph graph = property_graph(view);
  std::string text =
      fmt::format("(tlp \"2.3\"\n(nb_nodes {})\n(nodes 0..{})\n(nb_edges {})\n", fabric.nodes().size(),
                  fabric.nodes().size() - 1, analysis::directions(fabric).size());
  for (const analysis::DirectionId id : analysis::directions(fabric))
    text += fmt::format("(edge {} {} {})\n", raw(id), raw(analysis::sender(fabric, id).node),
                        raw(analysis::receiver(fabric, id).node));
  text += tlp_appearance(fabric, graph) + tlp_property(graph.labels, "string", "", "");
  for (const Property& property : graph.properties) {
    const std::string_view none = property.type == PropertyType::Text ? "" : "0";
    text += tlp_property(property, property_type_names.at(raw(property.type)), none, none);
  }
  return text + fmt::format("(graph_attributes 0\n(string \"name\" {})\n)\n)\n", in_quotes(fabric.name()));
}

std::string write_dot(const report::FabricView& view) {
  constexpr double points_per_unit = 144;
  const Fabric& fabric = view.fabric;
  const PropertyGraph graph = property_graph(view);
  // A counter's name must not pass for one of Graphviz's own attributes.
  const auto attributes = [&](const auto values, auto id) {
    std::string text;
    for (const Property& property : graph.properties) {
      if ((property.*values).empty() || (property.*values)[id].empty()) continue;
      text += fmt::format(", {}={}",
                          in_quotes((property.name.starts_with("ib") ? "" : "counter ") + property.name),
                          in_quotes((property.*values)[id]));
    }
    return text;
  };
  std::string text = fmt::format(
      "digraph {} {{\n  outputorder=edgesfirst\n  node [fontsize=8, style=filled]\n"
      "  edge [color=gray60, arrowsize=0.4]\n",
      in_quotes(fabric.name()));
  for (const NodeId id : fabric.nodes().ids()) {
    text += fmt::format("  n{} [label={}, shape={}, pos=\"{:.0f},{:.0f}\"{}]\n", raw(id),
                        dot_label(graph.labels.nodes[id]), fabric.node(id).is_switch() ? "box" : "point",
                        points_per_unit * graph.places[id].x, points_per_unit * graph.places[id].y,
                        attributes(&Property::nodes, id));
  }
  for (const analysis::DirectionId id : analysis::directions(fabric)) {
    text += fmt::format("  n{} -> n{} [tooltip={}{}]\n", raw(analysis::sender(fabric, id).node),
                        raw(analysis::receiver(fabric, id).node), dot_label(graph.labels.edges[id]),
                        attributes(&Property::edges, id));
  }
  return text + "}\n";
}

}  // namespace weft::exports
