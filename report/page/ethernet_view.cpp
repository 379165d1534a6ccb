// An Ethernet network as a `View`, with the links that discovery got wrong as its differences. The network is
// the true one or, where that is not known, the one that was found.
#include "report/page/ethernet_view.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "report/page/fabric_json.hpp"
#include "report/text/text_table.hpp"
#include "topologies/ethernet/segments.hpp"

namespace weft::page {
namespace {

/// Nodes are the devices in their order, then those that discovery made up. Ports count from 1.
class EthernetMap {
 public:
  explicit EthernetMap(const EthernetNetwork& network) : network_(network), drawn_(layout::lay_out(network)) {
    for (const EthernetDeviceId id : network.devices.ids()) add_device(id);
    for (const EthernetLink& link : network.links) cables_.push_back(cable(link.a, link.b));
  }

  void mark(const char* kind, EthernetPortRef port) {
    differences_.emplace_back(cable(segments_.peer(port).value(), port))["kind"] = kind;
  }

  void mark(std::string_view kind, const std::array<eth::ReportedEnd, 2>& ends) {
    const char* unknown = kind == "missing" ? "absent" : "madeUp";
    const EthernetPortRef a = port_for(ends[0], unknown), b = port_for(ends[1], unknown);
    differences_.emplace_back(line(a, b)).update({{"kind", kind}, {"rate", ""}});
  }

  Json finish() && {
    Json json{{"network", "Ethernet"},      {"shape", "tiers"},          {"routings", Json::array()},
              {"switches", Json::array()},  {"counters", Json::array()}, {"rates", rates_},
              {"differences", differences_}};
    json["nodes"] = std::move(nodes_);
    json["cables"] = std::move(cables_);
    json["endpoints"] = std::move(endpoints_);
    json["otherAddresses"] = std::move(other_addresses_);
    return json;
  }

 private:
  void add_device(EthernetDeviceId id) {
    const EthernetDevice& device = network_.devices[id];
    const auto address = [](auto value) { return raw(value) == 0 ? "" : to_string(value); };
    const auto endpoint = [&](std::size_t port, MacAddress mac, Ipv4Address ip) {
      return Json{{"node", raw(id)}, {"port", port}, {"guid", address(mac)}, {"ip", address(ip)}};
    };
    Json& json = nodes_.emplace_back(Json{{"name", device.name},
                                          {"guid", address(device.mac())},
                                          {"kind", device.is_host() ? "adapter" : "switch"},
                                          {"ports", device.ports.size()},
                                          {"portNames", Json::array()}});
    for (const EthernetPort& port : device.ports) {
      json["portNames"].push_back(port.name);
      (device.is_host() ? endpoints_ : other_addresses_)
          .push_back(endpoint(json["portNames"].size(), port.mac, port.ip));
    }
    if (device.bmc) other_addresses_.emplace_back(endpoint(1, device.bmc->mac, device.bmc->ip))["bmc"] = true;
    if (device.is_host()) return;
    endpoints_.push_back(endpoint(0, device.mac(), device.address()));
    if (device.kind == EthernetDeviceKind::UnmanagedSwitch) json["unmanaged"] = true;
    if (device.is_router()) json["router"] = true;  // it has a place on the map, as a switch does
    add_place(drawn_.layout, drawn_.switch_of[id], json);
  }

  Json line(EthernetPortRef a, EthernetPortRef b) const {
    const auto drawn = [&](EthernetDeviceId id) {
      return raw(id) < drawn_.switch_of.size() ? drawn_.switch_of[id] : no_switch;
    };
    Json json{{"a", raw(a.device)}, {"aPort", a.port + 1}, {"b", raw(b.device)}, {"bPort", b.port + 1}};
    add_course(drawn_.layout, drawn(a.device), drawn(b.device), json);
    return json;
  }

  Json cable(EthernetPortRef a, EthernetPortRef b) {
    const auto [slower, faster] = std::minmax(network_.port(a).megabits, network_.port(b).megabits);
    const double gbps = (slower > 0 ? slower : faster) / 1000.0;
    Json json = line(a, b);
    rates_[json["rate"] = gbps > 0 ? fmt::format("{}GbE", gbps) : "unknown"] = gbps;
    return json;
  }

  /// A device or port that the network lacks is added to the map, the device with the flag `unknown`.
  EthernetPortRef port_for(const eth::ReportedEnd& end, const char* unknown) {
    if (end.meant && end.meant->ports.size() == 1) return {end.meant->device, end.meant->ports[0]};
    const bool names_other_port =
        end.meant && end.meant->ports.empty() && !end.said.port.empty() && end.said.port != eth::no_port_name;
    if (end.meant && !names_other_port && network_.devices[end.meant->device].is_host())
      return {end.meant->device, 0};
    const auto next = static_cast<EthernetDeviceId>(nodes_.size());
    const EthernetDeviceId id =
        end.meant ? end.meant->device : made_up_.emplace(end.said.device, next).first->second;
    if (id == next) {
      nodes_.push_back(
          {{"name", end.said.device}, {"guid", ""}, {"kind", "adapter"}, {"ports", 0}, {unknown, true}});
    }
    Json& names = nodes_[raw(id)]["portNames"];
    names.push_back(end.said.port);
    return {id, static_cast<std::uint32_t>(names.size() - 1)};
  }

  const EthernetNetwork& network_;
  layout::EthernetLayout drawn_;
  eth::EthernetSegments segments_ = eth::EthernetSegments(network_);
  std::map<std::string, EthernetDeviceId> made_up_;
  std::map<std::string, double> rates_;
  Json nodes_ = Json::array();
  Json cables_ = Json::array();
  Json endpoints_ = Json::array();
  Json other_addresses_ = Json::array();
  Json differences_ = Json::array();
};

eth::ReportedEnd end_on_map(const eth::End& end, const eth::FoundNetwork& found) {
  if (end.node >= found.device_of.size() || !found.device_of[end.node]) return {end};
  eth::TrueEnd meant{*found.device_of[end.node]};
  const std::vector<EthernetPort>& ports = found.network.devices[meant.device].ports;
  const auto port = std::ranges::find(ports, end.port, &EthernetPort::name);
  if (port != ports.end()) meant.ports.push_back(port - ports.begin());
  return {end, meant};
}

Json found_view_json(const eth::FoundMap& found) {
  EthernetMap map(found.found.network);
  if (!found.comparison) return std::move(map).finish();
  const eth::LinkComparison& compared = *found.comparison;
  for (const auto& [kind, links] : {std::pair("missing", &compared.missing), {"wrong", &compared.wrong}}) {
    for (const eth::Link& link : *links)
      map.mark(kind, {end_on_map(link.a, found.found), end_on_map(link.b, found.found)});
  }
  return std::move(map).finish();
}

Sheet sheet_of(const std::shared_ptr<const eth::FoundMap>& map) {
  const eth::Topology& topology = map->topology;
  const auto count = [&](std::string_view kind) {
    return with_commas(
        std::ranges::count_if(topology.nodes, [&](const eth::Node& node) { return kind_of(node) == kind; }));
  };
  Sheet sheet{map->name, fmt::format("Ethernet, as discovered: {} switches, {} routers, {} stations",
                                     count("switch"), count("router"), count("station"))};
  sheet.ethernet = {Fabric(FabricDraft()), {.map = map}};
  return sheet;
}

}  // namespace

Sheet found_sheet(eth::FoundMap map) { return sheet_of(std::make_shared<eth::FoundMap>(std::move(map))); }

Sheet ethernet_sheet(const Fabric& truth, const eth::Score& score) {
  if (score.map) return sheet_of(score.map);
  const EthernetNetwork& network = truth.ethernet();
  const std::size_t hosts = std::ranges::count_if(network.devices, &EthernetDevice::is_host);
  return {.title = truth.name(),
          .subtitle = fmt::format("Ethernet: {} switches, {} hosts, {} cables",
                                  with_commas(network.devices.size() - hosts), with_commas(hosts),
                                  with_commas(network.links.size())),
          .ethernet = EthernetView{truth, score}};
}

Json view_json(const EthernetNetwork& network, const eth::Score& score) {
  if (score.map) return found_view_json(*score.map);
  EthernetMap map(network);
  for (const EthernetPortRef port : score.missing_ports) map.mark("missing", port);
  for (const auto& ends : score.wrong_ends) map.mark("wrong", ends);
  for (const EthernetPortRef port : score.undecided_ports) map.mark("undecided", port);
  return std::move(map).finish();
}

}  // namespace weft::page
