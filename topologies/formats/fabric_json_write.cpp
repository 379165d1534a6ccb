// Writes Weft's own fabric file, with a line for each node, cable and device so that line tools work on it.
#include <nlohmann/json.hpp>

#include "topologies/ethernet/json.hpp"
#include "topologies/formats/fabric_json.hpp"
#include "topologies/formats/formats.hpp"
#include "topologies/node_kind.hpp"

namespace weft::formats {
namespace {

std::string compact(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

template <class Items, class ToJson>
std::string list_member(std::string_view key, const Items& items, ToJson to_json, std::string_view indent) {
  std::string text = fmt::format("{}\"{}\": [", indent, key);
  for (const auto& item : items)
    text += fmt::format("{}\n{}  {}", text.ends_with('[') ? "" : ",", indent, compact(to_json(item)));
  return text + fmt::format("\n{}]", indent);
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

std::string write_fabric_json(const Fabric& fabric) {
  const auto port_json = [&](PortRef port) {
    return Json{{"node", to_string(fabric.node(port.node).guid)}, {"port", raw(port.port)}};
  };
  const auto cable_json = [&](const Cable& cable) {
    return Json{{"a", port_json(cable.a)}, {"b", port_json(cable.b)}, {"rate", to_string(cable.rate)}};
  };

  Json head{{"format", fabric_json_format}, {"version", fabric_json_version}, {"name", fabric.name()}};
  if (!fabric.draft().family.empty()) head["family"] = fabric.draft().family;
  if (fabric.draft().origin) head["origin"] = port_json(*fabric.draft().origin);
  std::string text = "{\n";
  for (const auto& member : head.items())
    text += fmt::format("  \"{}\": {},\n", member.key(), compact(member.value()));
  text += list_member("nodes", fabric.nodes(), node_json, "  ") + ",\n";
  text += list_member("cables", fabric.cables(), cable_json, "  ") + ",\n  \"ethernet\": {";
  const Json ethernet = eth::ethernet_to_json(fabric.ethernet());
  for (const auto& member : ethernet.items()) {
    text += text.ends_with('{') ? "\n" : ",\n";
    text += list_member(
        member.key(), member.value(), [](const Json& item) -> const Json& { return item; }, "    ");
  }
  return text + "\n  }\n}\n";
}

}  // namespace weft::formats
