// Weft's own fabric file. A plan may leave out the GUIDs and name nodes by their descriptions. The writer
// gives each node, cable and device a line of its own, so that line tools work on the file.
#include <unordered_map>

#include <nlohmann/json.hpp>

#include "topologies/builder.hpp"
#include "topologies/ethernet/json.hpp"
#include "topologies/formats/capture.hpp"
#include "topologies/formats/formats.hpp"
#include "topologies/formats/hand_written.hpp"
#include "topologies/formats/installation_json.hpp"
#include "topologies/node_kind.hpp"
#include "topologies/node_names.hpp"
#include "topologies/scanner.hpp"

namespace weft::formats {
namespace {

constexpr std::string_view fabric_json_format = "weft-fabric";
/// Version 2 added "installation" and more kinds of Ethernet device. A file that uses neither is written
/// as 1.
constexpr unsigned fabric_json_version = 2;

/// Hex text that starts with 0x, or nothing.
std::optional<Guid> parse_guid_text(std::string_view text) {
  Scanner scanner(text);
  const auto value = Scanner(text).take("0x") ? scanner.take_number(16) : std::nullopt;
  if (!value || !scanner.rest().empty()) return std::nullopt;
  return static_cast<Guid>(*value);
}

void read_address(const JsonValue& value, Node& node) {
  value.allow_keys({"port", "guid", "lid", "lmc"});
  const unsigned first = node.is_switch() ? 0 : 1;
  PortAddress& address =
      node.ports[static_cast<PortNumber>(value.at("port").integer(first, first * node.port_count()))];
  if (const auto guid = value.find("guid")) address.guid = read_guid_value(*guid);
  if (const auto lid = value.find("lid")) address.lid = static_cast<Lid>(lid->integer<std::uint16_t>());
  if (const auto lmc = value.find("lmc")) address.lmc = lmc->integer(0U, max_lmc);
}

class FabricJsonReader {
 public:
  FabricDraft read(const JsonValue& root, const ReadOptions& options) && {
    root.require_format(fabric_json_format, fabric_json_version);
    root.allow_keys(
        {"format", "version", "name", "family", "origin", "nodes", "cables", "ethernet", "installation"});
    if (const auto name = root.find("name")) draft_.name = name->text();
    if (const auto family = root.find("family")) draft_.family = family->text();
    const bool only_ethernet = root.find("ethernet") && !root.find("nodes") && !root.find("cables");
    const auto list = [&](std::string_view key) {
      return only_ethernet ? std::vector<JsonValue>() : root.at(key).items();
    };
    for (const JsonValue& node : list("nodes")) add_node(node);
    std::vector<Sighting> sightings;
    for (const JsonValue& cable : list("cables")) sightings.push_back(read_cable(cable));
    join_sightings(draft_, sightings, CableListing::FromEitherEnd, root.file_name(), {});
    if (const auto origin = root.find("origin")) draft_.origin = read_port(*origin);
    if (const auto ethernet = root.find("ethernet")) draft_.ethernet = eth::ethernet_from_json(*ethernet);
    if (const auto site = root.find("installation")) {
      draft_.installation = std::make_shared<Installation>(installation_from_json(
          *site, draft_, [this](const JsonValue& name) { return read_node_reference(name); }));
    }
    if (!says_unknown_) fill_in_omissions(draft_, options);
    return std::move(draft_);
  }

 private:
  void add_node(const JsonValue& value) {
    value.allow_keys({"kind", "guid", "description", "ports", "system_guid", "vendor_id", "device_id",
                      "enhanced_port0", "coordinates", "addresses"});
    const auto kind =
        static_cast<NodeKind>(value.at("kind").choice({node_kind_names.begin(), node_kind_names.end()}));
    const auto given_guid = value.find("guid");
    const Guid guid = given_guid
                          ? read_guid_value(*given_guid)
                          : generators::made_up_guid(kind == NodeKind::Switch, draft_.nodes.size() + 1);
    const NodeId id =
        draft_.add_node(kind, guid, value.at("description").text(), value.at("ports").integer(0U, max_ports));
    Node& node = draft_.nodes[id];
    if (!node_by_guid_.emplace(guid, id).second)
      value.fail(fmt::format("an earlier node has the GUID {}", to_string(guid)));

    if (const auto system = value.find("system_guid")) node.system_guid = read_guid_value(*system);
    if (const auto vendor = value.find("vendor_id")) node.vendor_id = vendor->integer(0U, 0xFFFFFFU);
    if (const auto device = value.find("device_id")) node.device_id = device->integer<std::uint16_t>();
    if (const auto enhanced = value.find("enhanced_port0")) node.enhanced_port0 = enhanced->boolean();
    if (const auto coordinates = value.find("coordinates")) {
      for (const JsonValue& item : coordinates->items())
        node.coordinates.push_back(item.integer<int>(0, max_unicast_lid));
    }
    if (const auto addresses = value.find("addresses")) {
      for (const JsonValue& item : addresses->items()) read_address(item, node);
    }
  }

  NodeId read_node_reference(const JsonValue& value) const {
    const std::string text = value.text();
    if (const auto guid = parse_guid_text(text); guid && node_by_guid_.contains(*guid))
      return node_by_guid_.at(*guid);
    if (!names_) names_.emplace(draft_);
    const std::span<const NodeId> found = names_->find(text);
    if (found.empty()) value.expected("the GUID or the description of a node");
    if (found.size() > 1) value.fail(names_->complaint(text));
    return found[0];
  }

  PortRef read_port(const JsonValue& value) const {
    value.allow_keys({"node", "port"});
    const NodeId node = read_node_reference(value.at("node"));
    return {node, static_cast<PortNumber>(value.at("port").integer(0U, draft_.nodes[node].port_count()))};
  }

  Sighting read_cable(const JsonValue& value) {
    value.allow_keys({"a", "b", "rate"});
    const PortRef far = read_port(value.at("b"));
    Sighting sighting{read_port(value.at("a")), far.node, far.port, {}, unknown_rate, value.line()};
    if (const auto rate = value.find("rate")) {
      const auto parsed = parse_link_rate(rate->text());
      if (!parsed) rate->expected("a width and a speed such as \"4xHDR\"");
      sighting.rate = *parsed;
      says_unknown_ = says_unknown_ || data_rate_gbps(*parsed) == 0;
    }
    return sighting;
  }

  FabricDraft draft_;
  std::unordered_map<Guid, NodeId> node_by_guid_;
  bool says_unknown_ = false;               // of a rate, as in a converted capture
  mutable std::optional<NodeNames> names_;  // made on first use, as most files give GUIDs
};

std::string compact(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

template <class Items, class ToJson>
std::string list_member(std::string_view key, const Items& items, ToJson to_json, std::string_view indent) {
  std::string text = fmt::format("{}\"{}\": [", indent, key);
  for (const auto& item : items)
    text += fmt::format("{}\n{}  {}", text.ends_with('[') ? "" : ",", indent, compact(to_json(item)));
  return text + fmt::format("\n{}]", indent);
}

/// An object whose lists have a line for each item.
std::string section(std::string_view key, const Json& object) {
  std::string text = fmt::format(",\n  \"{}\": {{", key);
  for (const auto& member : object.items()) {
    text += text.ends_with('{') ? "\n" : ",\n";
    text += !member.value().is_array() ? fmt::format("    \"{}\": {}", member.key(), compact(member.value()))
                                       : list_member(member.key(), member.value(), std::identity(), "    ");
  }
  return text + "\n  }";
}

Json node_json(const Node& node) {
  Json json{{"kind", to_string(node.kind)},
            {"guid", to_string(node.guid)},
            {"description", node.description},
            {"ports", node.port_count()}};
  if (node.system_guid != node.guid) json["system_guid"] = to_string(node.system_guid);
  if (node.vendor_id != 0) json["vendor_id"] = node.vendor_id;
  if (node.device_id != 0) json["device_id"] = node.device_id;
  if (node.enhanced_port0) json["enhanced_port0"] = true;
  if (!node.coordinates.empty()) json["coordinates"] = node.coordinates;
  for (const PortNumber port : node.is_switch() ? IdRange<PortNumber>(0, 1) : node.external_ports()) {
    const PortAddress& address = node.ports[port];
    Json entry{{"port", raw(port)}, {"guid", to_string(address.guid)}};
    if (address.lid != no_lid) entry["lid"] = raw(address.lid);
    if (address.lmc != 0) entry["lmc"] = address.lmc;
    json["addresses"].push_back(std::move(entry));
  }
  return json;
}

}  // namespace

Guid read_guid_value(const JsonValue& value) {
  const auto guid = parse_guid_text(value.text());
  if (!guid) value.expected("a GUID such as \"0x0002c90200000010\"");
  return *guid;
}

bool is_fabric_json_line(std::string_view line) {
  Scanner scanner(line);
  return scanner.take("{") &&
         (scanner.rest().empty() || scanner.take("\"") || scanner.take("/") || scanner.take("}"));
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the signature is FabricFormat's
FabricDraft read_fabric_json(TextFile file, const ReadOptions& options) {
  return FabricJsonReader().read(parse_json(file), options);
}

std::string write_fabric_json(const Fabric& fabric) {
  const auto port_json = [&](PortRef port) {
    return Json{{"node", to_string(fabric.node(port.node).guid)}, {"port", raw(port.port)}};
  };
  const auto cable_json = [&](const Cable& cable) {
    return Json{{"a", port_json(cable.a)}, {"b", port_json(cable.b)}, {"rate", to_string(cable.rate)}};
  };

  const bool installed = fabric.draft().installation != nullptr;
  Json head{{"format", fabric_json_format},
            {"version", installed || !eth::fits_version_1(fabric.ethernet()) ? fabric_json_version : 1},
            {"name", fabric.name()}};
  if (!fabric.draft().family.empty()) head["family"] = fabric.draft().family;
  if (fabric.draft().origin) head["origin"] = port_json(*fabric.draft().origin);
  std::string text = "{\n";
  for (const auto& member : head.items())
    text += fmt::format("  \"{}\": {},\n", member.key(), compact(member.value()));
  text += list_member("nodes", fabric.nodes(), node_json, "  ") + ",\n";
  text += list_member("cables", fabric.cables(), cable_json, "  ");
  text += section("ethernet", eth::ethernet_to_json(fabric.ethernet()));
  if (installed) text += section("installation", installation_to_json(fabric));
  return text + "\n}\n";
}

}  // namespace weft::formats
