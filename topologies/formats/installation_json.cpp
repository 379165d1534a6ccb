#include "topologies/formats/installation_json.hpp"

#include <map>
#include <set>

#include <nlohmann/json.hpp>

namespace weft::formats {
namespace {

Json numbers_json(const Fields& fields) {
  Json json = Json::object();
  for (const Field& field : fields) {
    for (const std::string& word : field.words()) json[field.key] = Json::parse(word);
  }
  return json;
}

class InstallationReader {
 public:
  InstallationReader(const FabricDraft& draft, const std::function<NodeId(const JsonValue&)>& node_named)
      : draft_(draft), node_named_(node_named) {}

  Installation read(const JsonValue& value) && {
    value.allow_keys({"protocol", "layout", "racks", "devices", "pieces"});
    if (const auto protocol = value.find("protocol"))
      site_.protocol =
          static_cast<Protocol>(protocol->choice({protocol_names.begin(), protocol_names.end()}));
    if (const auto layout = value.find("layout")) read_fields(*layout, fields_of(site_.layout));
    for (const JsonValue& rack : value.at("racks").items()) add_rack(rack);
    for (const JsonValue& device : value.at("devices").items()) add_mount(device);
    for (const JsonValue& piece : value.at("pieces").items()) add_piece(piece);
    return std::move(site_);
  }

 private:
  void add_rack(const JsonValue& value) {
    Rack& rack = site_.racks.emplace_back();
    read_fields(value, fields_of(rack));
    if (!rack_named_.emplace(rack.name, site_.racks.size() - 1).second ||
        !positions_.emplace(rack.row, rack.column).second)
      value.fail("an earlier rack has this name or this place");
  }

  void add_mount(const JsonValue& value) {
    value.allow_keys({"node", "part", "rack", "unit", "units", "bay", "watts"});
    const auto rack = rack_named_.find(value.at("rack").text());
    if (rack == rack_named_.end()) value.at("rack").expected("the name of a rack");
    Installation::Mount mount{.node = draft_.nodes[node_named_(value.at("node"))].guid,
                              .rack = rack->second,
                              .unit = value.at("unit").integer(1U, max_rack_units)};
    if (!mounted_.insert(mount.node).second) value.fail("an earlier device is the same node");
    if (const auto part = value.find("part")) mount.part = part->text();
    if (const auto units = value.find("units")) mount.units = units->integer(0U, max_rack_units);
    if (const auto bay = value.find("bay")) mount.bay = bay->integer(1U, max_hosts_per_chassis);
    if (const auto watts = value.find("watts")) mount.watts = watts->number(0, max_device_watts);
    site_.mounts.push_back(std::move(mount));
  }

  void add_piece(const JsonValue& value) {
    constexpr std::array kinds{PartKind::Cable, PartKind::Transceiver, PartKind::Fibre};
    value.allow_keys({"kind", "part", "reach_m", "ports"});
    Installation::Piece piece{kinds.at(value.at("kind").choice({"cable", "transceiver", "fibre"})),
                              value.at("part").text(), value.at("reach_m").number(0, max_cable_m)};
    for (const JsonValue& port : value.at("ports").items()) {
      port.allow_keys({"node", "port"});
      const Node& node = draft_.nodes[node_named_(port.at("node"))];
      piece.ports.emplace_back(node.guid, PortNumber(port.at("port").integer(0U, node.port_count())));
    }
    site_.pieces.push_back(std::move(piece));
  }

  const FabricDraft& draft_;
  const std::function<NodeId(const JsonValue&)>& node_named_;
  Installation site_;
  std::map<std::string, std::size_t> rack_named_;
  std::set<std::pair<unsigned, unsigned>> positions_;
  std::set<Guid> mounted_;
};

}  // namespace

Installation installation_from_json(const JsonValue& value, const FabricDraft& draft,
                                    const std::function<NodeId(const JsonValue&)>& node_named) {
  return InstallationReader(draft, node_named).read(value);
}

Json installation_to_json(const Fabric& fabric) {
  const Installation& site = *fabric.draft().installation;
  RackLayout layout = site.layout;
  Json json{{"protocol", protocol_names.at(raw(site.protocol))},
            {"layout", numbers_json(fields_of(layout))},
            {"racks", Json::array()},
            {"devices", Json::array()},
            {"pieces", Json::array()}};
  for (const Rack& rack : site.racks)
    json["racks"].push_back({{"name", rack.name}, {"row", rack.row}, {"column", rack.column}});
  for (const Installation::Mount& mount : site.mounts) {
    if (!fabric.find_node(mount.node)) continue;
    Json device{{"node", to_string(mount.node)},
                {"rack", site.racks[mount.rack].name},
                {"unit", mount.unit},
                {"units", mount.units}};
    if (mount.bay > 1) device["bay"] = mount.bay;
    if (mount.watts > 0) device["watts"] = mount.watts;
    if (!mount.part.empty()) device["part"] = mount.part;
    json["devices"].push_back(std::move(device));
  }
  for (const Installation::Piece& piece : site.pieces) {
    Json ports = Json::array();
    for (const auto& [guid, port] : piece.ports) {
      if (const auto node = fabric.find_node(guid); node && fabric.cable_at({*node, port}))
        ports.push_back({{"node", to_string(guid)}, {"port", raw(port)}});
    }
    if (ports.empty()) continue;
    json["pieces"].push_back({{"kind", part_kind_names.at(raw(piece.kind))},
                              {"part", piece.part},
                              {"reach_m", piece.reach_m},
                              {"ports", std::move(ports)}});
  }
  return json;
}

}  // namespace weft::formats
