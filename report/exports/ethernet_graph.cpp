// The result of Ethernet discovery as an undirected graph, in the languages of Graphviz and GraphML. A hidden
// switch is a node, with an edge to each port of its segment.
#include <sstream>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <pugixml.hpp>

#include "harness/ethernet/links_csv.hpp"
#include "report/exports/ethernet.hpp"
#include "report/text/text_table.hpp"

namespace weft::exports {
namespace {

using NamedValues = std::map<std::string, std::string>;

struct LinkGraph {
  struct Edge {
    std::size_t a;
    std::size_t b;
    NamedValues values;
  };

  std::vector<NamedValues> nodes;
  std::vector<Edge> edges;
};

std::string port_label(const eth::End& end) { return end.port == eth::no_port_name ? "" : end.port; }

LinkGraph link_graph(const eth::Topology& topology) {
  LinkGraph graph;
  for (const eth::Node& node : topology.nodes) {
    const auto addresses = transformed(node.addresses, [](Ipv4Address ip) { return to_string(ip); });
    graph.nodes.push_back({{"label", node.name},
                           {"kind", std::string(kind_of(node))},
                           {"mac", node.mac == no_mac ? "" : to_string(node.mac)},
                           {"addresses", fmt::format("{}", fmt::join(addresses, " "))},
                           {"description", node.description}});
  }
  for (const eth::Link& link : topology.links) {
    if (link.segment && topology.segments[*link.segment].hidden_switch) continue;
    graph.edges.push_back({link.a.node,
                           link.b.node,
                           {{"source_device", link.a.device},
                            {"source_port", port_label(link.a)},
                            {"target_device", link.b.device},
                            {"target_port", port_label(link.b)},
                            {"state", link.down ? "down" : "up"},
                            {"vlans", fmt::format("{}", fmt::join(link.vlans, " "))},
                            {"rules", fmt::format("{}", fmt::join(rules_of(link), " "))}}});
  }
  for (const eth::Segment& segment : topology.segments) {
    if (!segment.hidden_switch) continue;
    const std::string name = "behind " + to_string(segment.members.front());
    for (const eth::End& member : segment.members) {
      graph.edges.push_back(
          {member.node,
           graph.nodes.size(),
           {{"source_device", member.device}, {"source_port", port_label(member)}, {"target_device", name}}});
    }
    graph.nodes.push_back({{"label", name}, {"kind", "hidden_switch"}});
  }
  return graph;
}

/// In a label, Graphviz also reads "&lt;" as "<".
std::string dot_string(const std::string& value, bool is_label) {
  std::string text = xml_characters(value);
  for (const auto& [raw, escaped] :
       {std::pair("\\", "\\\\"), {"\"", "\\\""}, {"\n", "\\n"}, {"&", is_label ? "&amp;" : "&"}})
    boost::replace_all(text, raw, escaped);
  return '"' + text + '"';
}

std::string dot_attributes(const NamedValues& values) {
  std::string text;
  for (const auto& [name, value] : values) {
    if (!value.empty())
      text +=
          fmt::format("{}{}={}", text.empty() ? "" : ", ", name, dot_string(value, name.ends_with("label")));
  }
  return text;
}

/// Declares each key before its first use.
void add_graphml_data(pugi::xml_node element, const NamedValues& values, std::set<std::string>& keys) {
  for (const auto& [name, value] : values) {
    if (value.empty()) continue;
    if (keys.insert(name).second) {
      pugi::xml_node key = element.parent().parent().insert_child_before("key", element.parent());
      for (const auto& [attribute, text] : {std::pair("id", name.c_str()),
                                            {"for", element.name()},
                                            {"attr.name", name.c_str()},
                                            {"attr.type", "string"}})
        key.append_attribute(attribute) = text;
    }
    pugi::xml_node data = element.append_child("data");
    data.append_attribute("key") = name.c_str();
    data.text() = xml_characters(value).c_str();
  }
}

}  // namespace

std::string write_ethernet_dot(const EthernetResult& result) {
  static const NamedValues shapes{
      {"switch", "box"}, {"router", "octagon"}, {"station", "ellipse"}, {"hidden_switch", "box"}};
  LinkGraph graph = link_graph(result.topology);
  std::string text =
      fmt::format("graph {} {{\n  node [fontsize=10]\n  edge [fontsize=8]\n", dot_string(result.name, false));
  for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
    NamedValues& values = graph.nodes[i];
    values["shape"] = shapes.at(values["kind"]);
    if (values["kind"] == "hidden_switch") values["style"] = "dashed";
    text += fmt::format("  n{} [{}]\n", i, dot_attributes(values));
  }
  for (auto& [a, b, values] : graph.edges) {
    text += fmt::format("  n{} -- n{} [{}]\n", a, b,
                        dot_attributes({{"taillabel", values["source_port"]},
                                        {"headlabel", values["target_port"]},
                                        {"style", values["state"] == "down" ? "dotted" : ""},
                                        {"vlans", values["vlans"]},
                                        {"rules", values["rules"]}}));
  }
  return text + "}\n";
}

std::string write_ethernet_graphml(const EthernetResult& result) {
  const LinkGraph graph = link_graph(result.topology);
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("graphml");
  root.append_attribute("xmlns") = "http://graphml.graphdrawing.org/xmlns";
  pugi::xml_node elements = root.append_child("graph");
  elements.append_attribute("edgedefault") = "undirected";
  std::set<std::string> keys;
  for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
    pugi::xml_node node = elements.append_child("node");
    node.append_attribute("id") = fmt::format("n{}", i).c_str();
    add_graphml_data(node, graph.nodes[i], keys);
  }
  for (const auto& [a, b, values] : graph.edges) {
    pugi::xml_node edge = elements.append_child("edge");
    edge.append_attribute("source") = fmt::format("n{}", a).c_str();
    edge.append_attribute("target") = fmt::format("n{}", b).c_str();
    add_graphml_data(edge, values, keys);
  }
  std::ostringstream text;
  document.save(text, " ");
  return std::move(text).str();
}

}  // namespace weft::exports
