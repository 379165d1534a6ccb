// The true Ethernet network as a `View`, with the links that discovery got wrong as its differences.
#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "report/page/fabric_json.hpp"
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

  void mark_wrong(const std::array<eth::ReportedEnd, 2>& ends) {
    const EthernetPortRef a = port_for(ends[0]), b = port_for(ends[1]);
    differences_.emplace_back(line(a, b)).update({{"kind", "wrong"}, {"rate", ""}});
  }

  Json finish() && {
    Json json{{"network", "Ethernet"},      {"shape", "tiers"},          {"compared", false},
              {"routings", Json::array()},  {"failures", Json::array()}, {"discoveries", Json::array()},
              {"switches", Json::array()},  {"counters", Json()},        {"rates", rates_},
              {"differences", differences_}};
    json["nodes"] = std::move(nodes_);
    json["cables"] = std::move(cables_);
    json["endpoints"] = std::move(endpoints_);
    return json;
  }

 private:
  void add_device(EthernetDeviceId id) {
    const EthernetDevice& device = network_.devices[id];
    const auto address = [](auto value) { return raw(value) == 0 ? "" : to_string(value); };
    const auto add_endpoint = [&](std::size_t port, MacAddress mac, Ipv4Address ip) {
      endpoints_.push_back({{"node", raw(id)}, {"port", port}, {"guid", address(mac)}, {"ip", address(ip)}});
    };
    Json& json = nodes_.emplace_back(Json{{"name", device.name},
                                          {"guid", address(device.mac())},
                                          {"kind", device.is_host() ? "adapter" : "switch"},
                                          {"ports", device.ports.size()},
                                          {"portNames", Json::array()}});
    for (const EthernetPort& port : device.ports) {
      json["portNames"].push_back(port.name);
      if (device.is_host()) add_endpoint(json["portNames"].size(), port.mac, port.ip);
    }
    if (device.is_host()) return;
    add_endpoint(0, device.mac(), device.address());
    if (!device.is_managed_switch()) json["unmanaged"] = true;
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
    const double gbps = std::min(network_.port(a).megabits, network_.port(b).megabits) / 1000.0;
    Json json = line(a, b);
    rates_[json["rate"] = fmt::format("{}GbE", gbps)] = gbps;
    return json;
  }

  /// A device or port that the network lacks is added to the map.
  EthernetPortRef port_for(const eth::ReportedEnd& end) {
    if (end.meant && end.meant->ports.size() == 1) return {end.meant->device, end.meant->ports[0]};
    if (end.meant && network_.devices[end.meant->device].is_host()) return {end.meant->device, 0};
    const auto next = static_cast<EthernetDeviceId>(nodes_.size());
    const EthernetDeviceId id =
        end.meant ? end.meant->device : made_up_.emplace(end.said.device, next).first->second;
    if (id == next) {
      nodes_.push_back(
          {{"name", end.said.device}, {"guid", ""}, {"kind", "adapter"}, {"ports", 0}, {"madeUp", true}});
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
  Json differences_ = Json::array();
};

}  // namespace

Json view_json(const EthernetNetwork& network, const eth::Score& score) {
  EthernetMap map(network);
  for (const EthernetPortRef port : score.missing_ports) map.mark("missing", port);
  for (const auto& ends : score.wrong_ends) map.mark_wrong(ends);
  for (const EthernetPortRef port : score.undecided_ports) map.mark("undecided", port);
  Json json = std::move(map).finish();
  json["discoveries"].push_back(
      discovery_json({"Ethernet", score.missing.size(), score.wrong.size(), score.undecided.size()}));
  return json;
}

}  // namespace weft::page
