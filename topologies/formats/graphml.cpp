// GraphML, as Weft, networkx, igraph, Gephi and yEd write it.
#include <algorithm>
#include <cstring>
#include <set>
#include <unordered_map>

#include <boost/algorithm/string/predicate.hpp>
#include <pugixml.hpp>

#include "support/error.hpp"
#include "topologies/formats/formats.hpp"
#include "topologies/formats/plain_graph.hpp"
#include "topologies/scanner.hpp"

namespace weft::formats {
namespace {

constexpr std::size_t max_graphml_keys = 1000;
constexpr unsigned max_group_depth = 32;

std::string_view local_name(pugi::xml_node element) {
  const std::string_view name = element.name();
  return name.substr(name.rfind(':') + 1);
}

std::vector<pugi::xml_node> elements_named(pugi::xml_node parent, std::string_view name) {
  std::vector<pugi::xml_node> found;
  std::ranges::copy_if(parent.children(), std::back_inserter(found),
                       [&](pugi::xml_node child) { return local_name(child) == name; });
  return found;
}

class GraphmlReader {
 public:
  explicit GraphmlReader(const TextFile& file) : graph_{.file = file.name} {
    for (std::size_t at = file.text.find('\n'); at != std::string::npos; at = file.text.find('\n', at + 1))
      line_ends_.push_back(at);
    const pugi::xml_parse_result result =
        document_.load_buffer(file.text.data(), file.text.size(),
                              pugi::parse_default | pugi::parse_ws_pcdata_single, pugi::encoding_utf8);
    if (!result) {
      throw InputError(file.name, line_at(result.offset),
                       fmt::format("not well-formed XML ({}); is the file cut off?", result.description()));
    }
  }

  PlainGraph read() && {
    std::vector<pugi::xml_node> graphs;
    for (const pugi::xml_node root : elements_named(document_, "graphml")) {
      for (const pugi::xml_node key : elements_named(root, "key")) declare(key);
      std::ranges::copy(elements_named(root, "graph"), std::back_inserter(graphs));
    }
    if (graphs.empty()) throw InputError(graph_.file, "holds no <graph> in a <graphml>");
    if (graphs.size() > 1)
      fail(graphs[1], "a second graph; a fabric is one graph, so give each its own file");
    for_each_value(graphs[0], [&](const std::string& name, std::string_view value) {
      if (name == "name") graph_.name = value;
      if (name == "family") graph_.family = value;
    });
    collect(graphs[0], 0);
    name_by_labels();
    for (const pugi::xml_node edge : edges_) add_edge(edge);
    return std::move(graph_);
  }

 private:
  struct Key {
    std::string name;
    std::string domain;
    std::string fallback;
  };

  std::size_t line_at(std::ptrdiff_t offset) const {
    return std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin() + 1;
  }
  std::size_t line_of(pugi::xml_node element) const { return line_at(element.offset_debug()); }
  [[noreturn]] void fail(pugi::xml_node element, std::string_view message) const {
    throw InputError(graph_.file, line_of(element), message);
  }

  void declare(pugi::xml_node element) {
    if (keys_.size() == max_graphml_keys)
      fail(element, fmt::format("more than the limit of {} keys", max_graphml_keys));
    const char* id = element.attribute("id").value();
    Key key{element.attribute("attr.name").as_string(id), element.attribute("for").as_string("all")};
    for (const pugi::xml_node fallback : elements_named(element, "default"))
      key.fallback = fallback.text().get();
    if (!keys_.emplace(id, key).second) fail(element, fmt::format("the key '{}' is declared twice", id));
    if (!trimmed(key.fallback).empty()) defaults_.push_back(key);
  }

  /// Defaults come first. A key that is not declared goes by its id.
  template <class Visit>
  void for_each_value(pugi::xml_node element, const Visit& visit) const {
    const auto give = [&](pugi::xml_node place, const std::string& name, std::string_view value) {
      try {
        visit(name, value);
      } catch (const InputError& error) {
        fail(place, error.what());
      }
    };
    for (const Key& key : defaults_) {
      if (key.domain == "all" || key.domain == local_name(element)) give(element, key.name, key.fallback);
    }
    for (const pugi::xml_node data : elements_named(element, "data")) {
      const std::string id = data.attribute("key").value();
      const auto key = keys_.find(id);
      give(data, key == keys_.end() ? id : key->second.name, data.text().get());
    }
  }

  /// A node that holds a graph is one of yEd's groups, and no vertex.
  void collect(pugi::xml_node graph, unsigned depth) {
    if (depth > max_group_depth)
      fail(graph, fmt::format("groups are nested past the limit of {}", max_group_depth));
    for (const pugi::xml_node element : graph.children()) {
      const std::string_view name = local_name(element);
      if (name == "hyperedge") fail(element, "a hyperedge; a cable has two ends");
      if (name == "edge") edges_.push_back(element);
      if (name != "node") continue;
      const std::vector<pugi::xml_node> inner = elements_named(element, "graph");
      for (const pugi::xml_node group : inner) collect(group, depth + 1);
      if (inner.empty()) add_vertex(element);
    }
  }

  void add_vertex(pugi::xml_node element) {
    const std::string id = element.attribute("id").value();
    if (graph_.vertices.size() == max_unicast_lid)
      fail(element, fmt::format("more nodes than the limit of {} unicast LIDs", max_unicast_lid));
    if (id.empty()) fail(element, "a node has no id");
    if (!vertices_.emplace(id, graph_.vertices.size()).second)
      fail(element, fmt::format("a second node has the id '{}'", id));
    GraphVertex vertex{.line = line_of(element)};
    std::string name;
    std::string label =
        element.find_node([](pugi::xml_node part) { return local_name(part) == "NodeLabel"; }).text().get();
    for_each_value(element, [&](const std::string& key, std::string_view value) {
      if (set_attribute(vertex, key, value)) return;
      if (boost::iequals(key, "name")) name = value;
      if (boost::iequals(key, "label")) label = value;
    });
    // Weft's export has the description, unless that is empty.
    if (vertex.name.empty() && (vertex.guid == Guid{} || !(name + label).empty())) {
      vertex.name = id;
      labels_.emplace_back(graph_.vertices.size(), trimmed(name.empty() ? label : name));
    }
    graph_.vertices.push_back(std::move(vertex));
  }

  /// Labels that repeat are classes and not names, so then the ids stay.
  void name_by_labels() {
    std::set<std::string_view> seen;
    for (const auto& [vertex, label] : labels_) {
      if (!label.empty() && !seen.insert(label).second) return;
    }
    for (const auto& [vertex, label] : labels_) {
      if (!label.empty()) graph_.vertices[vertex].name = label;
    }
  }

  void add_edge(pugi::xml_node element) {
    const auto end = [&](const char* which) {
      const char* id = element.attribute(which).value();
      const auto found = vertices_.find(id);
      if (found == vertices_.end())
        fail(element, fmt::format("the {} of an edge is '{}', which is a group or no node", which, id));
      return found->second;
    };
    const bool by_default = std::strcmp(element.parent().attribute("edgedefault").value(), "directed") == 0;
    GraphEdge edge{.source = end("source"),
                   .target = end("target"),
                   .directed = element.attribute("directed").as_bool(by_default),
                   .line = line_of(element)};
    for_each_value(element, [&](const std::string& key, std::string_view value) {
      if (!set_attribute(edge, key, value) && boost::iequals(key, "weight"))
        weights_.note(graph_.file, edge.line, value);
    });
    graph_.edges.push_back(edge);
  }

  PlainGraph graph_;
  std::vector<std::ptrdiff_t> line_ends_;
  pugi::xml_document document_;
  std::unordered_map<std::string, Key> keys_;
  std::vector<Key> defaults_;
  std::unordered_map<std::string, std::size_t> vertices_;
  std::vector<std::pair<std::size_t, std::string>> labels_;
  std::vector<pugi::xml_node> edges_;
  UnusedWeights weights_;
};

}  // namespace

bool is_graphml_line(std::string_view line) {
  return trimmed(line).starts_with('<') &&
         (line.find("<graphml") != line.npos || line.find(":graphml ") != line.npos);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the signature is FabricFormat's
FabricDraft read_graphml(TextFile file, const ReadOptions& options) {
  return read_graph(GraphmlReader(file).read(), options);
}

}  // namespace weft::formats
