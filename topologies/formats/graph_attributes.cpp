// What the attributes of a graph's vertices and edges mean.
#include <algorithm>
#include <array>
#include <utility>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/split.hpp>

#include "support/error.hpp"
#include "support/log.hpp"
#include "support/whole_number.hpp"
#include "topologies/formats/plain_graph.hpp"
#include "topologies/node_kind.hpp"
#include "topologies/scanner.hpp"

namespace weft::formats {
namespace {

struct GraphAttribute {
  GraphAttribute(std::string_view given_name, std::string_view given_value)
      : name(given_name),
        key(boost::to_lower_copy(std::string(trimmed(name)))),
        value(trimmed(given_value)) {}

  [[noreturn]] void refuse(std::string_view expected) const {
    throw InputError(fmt::format("{}: expected {}, found '{}'", name, expected, value.substr(0, 60)));
  }

  /// igraph writes NaN where an element lacks a number that others have.
  bool is_absent() const { return value.empty() || boost::iequals(value, "nan"); }

  /// Programs that keep all numbers as reals write 4 as "4.0".
  std::uint64_t number(std::uint64_t least, std::uint64_t most) const {
    std::string_view digits = value;
    const std::size_t point = digits.find('.');
    if (point != digits.npos && digits.find_first_not_of('0', point + 1) == digits.npos)
      digits = digits.substr(0, point);
    const auto parsed = digits.starts_with("0x") ? whole_number<std::uint64_t>(digits.substr(2), 16)
                                                 : whole_number<std::uint64_t>(digits);
    if (!parsed || *parsed < least || *parsed > most)
      refuse(fmt::format("a whole number from {} to {}", least, most));
    return *parsed;
  }
  Guid guid() const { return Guid{number(0, UINT64_MAX)}; }

  NodeKind kind() const {
    for (const char* word : {"host", "server", "hca", "ca"}) {
      if (boost::iequals(value, word)) return NodeKind::Adapter;
    }
    for (const char* word : {"leaf", "spine", "core"}) {
      if (boost::iequals(value, word)) return NodeKind::Switch;
    }
    const auto* const found = std::ranges::find_if(
        node_kind_names, [&](std::string_view word) { return boost::iequals(value, word); });
    if (found == node_kind_names.end()) refuse("switch, host, adapter, aggregation or router");
    return static_cast<NodeKind>(found - node_kind_names.begin());
  }

  std::vector<int> coordinates() const {
    constexpr std::size_t most = 16;
    std::vector<std::string> words;
    boost::split(words, value, boost::is_any_of(" ,()[]"));
    std::erase(words, "");
    std::vector<int> place;
    for (const std::string& word : words) {
      const auto layer = whole_number<std::uint16_t>(word);
      if (!layer || place.size() == most) refuse(fmt::format("up to {} whole numbers, such as 0,2,1", most));
      place.push_back(*layer);
    }
    return place;
  }

  LinkRate rate() const {
    const auto parsed =
        parse_link_rate(parse_link_speed(value) ? fmt::format("4x{}", value) : std::string(value));
    if (!parsed) refuse("a speed from SDR to XDR, or a width and a speed such as 2xHDR");
    return *parsed;
  }

  std::string_view name;
  std::string key;
  std::string_view value;
};

template <class Element>
struct AttributeMeaning {
  std::string_view key;
  void (*set)(Element&, const GraphAttribute&);
};

template <class Element, std::size_t Count>
bool apply_meaning(const std::array<AttributeMeaning<Element>, Count>& meanings, Element& element,
                   const GraphAttribute& given) {
  const auto* const found = std::ranges::find(meanings, given.key, &AttributeMeaning<Element>::key);
  if (found == meanings.end()) return false;
  if (!given.is_absent()) found->set(element, given);
  return true;
}

using Given = const GraphAttribute&;

constexpr auto address_meanings = std::to_array<AttributeMeaning<PortAddress>>({
    {"ibguid", [](PortAddress& address, Given given) { address.guid = given.guid(); }},
    {"iblid",
     [](PortAddress& address, Given given) { address.lid = static_cast<Lid>(given.number(0, UINT16_MAX)); }},
    {"iblmc", [](PortAddress& address, Given given) { address.lmc = given.number(0, max_lmc); }},
});

void set_vertex_kind(GraphVertex& vertex, Given given) { vertex.kind = given.kind(); }
void set_vertex_ports(GraphVertex& vertex, Given given) { vertex.ports = given.number(0, max_ports); }

constexpr auto vertex_meanings = std::to_array<AttributeMeaning<GraphVertex>>({
    {"hosts", [](GraphVertex& vertex, Given given) { vertex.hosts = given.number(0, max_ports); }},
    {"kind", set_vertex_kind},
    {"ibkind", set_vertex_kind},
    {"ports", set_vertex_ports},
    {"ibportnum", set_vertex_ports},
    {"coordinates", [](GraphVertex& vertex, Given given) { vertex.coordinates = given.coordinates(); }},
    {"ibnodeguid", [](GraphVertex& vertex, Given given) { vertex.guid = given.guid(); }},
    {"ibsystemguid", [](GraphVertex& vertex, Given given) { vertex.system_guid = given.guid(); }},
    {"ibvendorid", [](GraphVertex& vertex, Given given) { vertex.vendor_id = given.number(0, 0xFF'FFFF); }},
    {"ibdeviceid", [](GraphVertex& vertex, Given given) { vertex.device_id = given.number(0, UINT16_MAX); }},
    {"ibenhancedport0",
     [](GraphVertex& vertex, Given given) { vertex.enhanced_port0 = given.number(0, 1) == 1; }},
});

void set_source_port(GraphEdge& edge, Given given) { edge.source_port = given.number(1, max_ports); }
void set_target_port(GraphEdge& edge, Given given) { edge.target_port = given.number(1, max_ports); }

void set_edge_width(GraphEdge& edge, Given given) {
  const auto width = parse_link_width(given.value);
  if (!width) given.refuse("a width such as 4x");
  edge.rate = {*width, edge.rate.value_or(LinkRate{}).speed};
}

void set_edge_speed(GraphEdge& edge, Given given) {
  const auto speed = parse_link_speed(given.value);
  if (!speed) given.refuse("a speed from SDR to XDR");
  edge.rate = {edge.rate.value_or(LinkRate{}).width, *speed};
}

constexpr auto edge_meanings = std::to_array<AttributeMeaning<GraphEdge>>({
    {"count", [](GraphEdge& edge, Given given) { edge.count = given.number(1, max_ports); }},
    {"rate", [](GraphEdge& edge, Given given) { edge.rate = given.rate(); }},
    {"source_port", set_source_port},
    {"target_port", set_target_port},
    {"ibwidth", set_edge_width},
    {"ibspeed", set_edge_speed},
});

/// Programs keep no order of an undirected edge's ends, so the export's ports hold only for a directed one.
constexpr auto direction_meanings = std::to_array<AttributeMeaning<GraphEdge>>({
    {"ibportnum", set_source_port},
    {"ibpeerportnum", set_target_port},
});

}  // namespace

bool set_attribute(GraphVertex& vertex, std::string_view name, std::string_view value) {
  const GraphAttribute given(name, value);
  if (given.key == "ibdescription") {
    vertex.name = value;
    return true;
  }
  return apply_meaning(vertex_meanings, vertex, given) ||
         apply_meaning(address_meanings, vertex.address, given);
}

bool set_attribute(GraphEdge& edge, std::string_view name, std::string_view value) {
  const GraphAttribute given(name, value);
  if (apply_meaning(edge_meanings, edge, given)) return true;
  return edge.directed && (apply_meaning(direction_meanings, edge, given) ||
                           apply_meaning(address_meanings, edge.source_address, given));
}

void UnusedWeights::note(const std::string& file, std::size_t line, std::string_view weight) {
  const GraphAttribute given("weight", weight);
  if (given.is_absent() || given.value == "1" || given.value == "1.0" || std::exchange(warned_, true)) return;
  warn(fmt::format(
      "{}: edge weights, such as {:.20}, are not used; give parallel cables as count, and speeds as rate",
      line == 0 ? file : fmt::format("{}:{}", file, line), given.value));
}

}  // namespace weft::formats
