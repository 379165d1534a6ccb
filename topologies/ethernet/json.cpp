#include "topologies/ethernet/json.hpp"

#include <algorithm>
#include <unordered_map>

#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "topologies/formats/formats.hpp"

namespace weft::eth {
namespace {

const std::vector<std::string_view> kind_names{"managed_switch", "unmanaged_switch", "host", "router"};
const std::vector<std::string_view> mode_names{"switched", "routed", "stacking"};
const std::vector<std::string_view> tree_names{"common", "per_vlan"};

Json port_json(const EthernetPort& port) {
  Json entry{{"name", port.name}};
  if (port.mac != no_mac) entry["mac"] = to_string(port.mac);
  if (port.ip != no_ip) entry["ip"] = to_string(port.ip);
  if (port.megabits != EthernetPort{}.megabits) entry["megabits"] = port.megabits;
  if (port.untagged_vlan != default_vlan) entry["untagged_vlan"] = raw(port.untagged_vlan);
  for (const VlanId vlan : port.tagged_vlans) entry["tagged_vlans"].push_back(raw(vlan));
  if (port.aggregate != 0) entry["aggregate"] = port.aggregate;
  if (port.mode != PortMode::Switched) entry["mode"] = mode_names[raw(port.mode)];
  if (port.unit != 1) entry["unit"] = port.unit;
  return entry;
}

Json device_json(const EthernetDevice& device) {
  Json entry{{"name", device.name}, {"kind", kind_names[raw(device.kind)]}};
  if (device.has_agent) entry["agent"] = true;
  if (device.runs_lldp) entry["lldp"] = true;
  if (device.bridge_mac != no_mac) entry["bridge_mac"] = to_string(device.bridge_mac);
  if (device.management_ip != no_ip) entry["management_ip"] = to_string(device.management_ip);
  if (device.management_vlan != default_vlan) entry["management_vlan"] = raw(device.management_vlan);
  if (device.bridge_priority != default_bridge_priority) entry["bridge_priority"] = device.bridge_priority;
  if (device.gateway) entry["gateway"] = true;
  if (!device.mlag.empty()) entry["mlag"] = device.mlag;
  for (const auto& [vlan, priority] : device.vlan_priorities)
    entry["vlan_priorities"].push_back({{"vlan", raw(vlan)}, {"priority", priority}});
  if (device.bmc) {
    entry["bmc"]["mac"] = to_string(device.bmc->mac);
    if (device.bmc->ip != no_ip) entry["bmc"]["ip"] = to_string(device.bmc->ip);
    if (device.bmc->tag) entry["bmc"]["tag"] = raw(*device.bmc->tag);
  }
  for (const Guid guid : device.adapters) entry["adapters"].push_back(to_string(guid));
  for (const EthernetPort& port : device.ports) entry["ports"].push_back(port_json(port));
  return entry;
}

Ipv4Address read_ipv4(const JsonValue& value) {
  const auto ip = parse_ipv4(value.text());
  if (!ip) value.expected("an IPv4 address such as \"10.1.0.7\"");
  return *ip;
}

VlanId read_vlan(const JsonValue& value) { return VlanId{value.integer<std::uint16_t>(1, max_vlan)}; }

EthernetPort read_port(const JsonValue& entry) {
  entry.allow_keys(
      {"name", "mac", "ip", "megabits", "untagged_vlan", "tagged_vlans", "aggregate", "mode", "unit"});
  EthernetPort port{.name = entry.at("name").text()};
  if (const auto value = entry.find("mac")) port.mac = read_mac(*value);
  if (const auto value = entry.find("ip")) port.ip = read_ipv4(*value);
  if (const auto value = entry.find("megabits")) port.megabits = value->integer<std::uint32_t>(1, 10'000'000);
  if (const auto value = entry.find("untagged_vlan")) port.untagged_vlan = read_vlan(*value);
  if (const auto value = entry.find("tagged_vlans")) {
    for (const JsonValue& vlan : value->items()) port.tagged_vlans.push_back(read_vlan(vlan));
  }
  if (const auto value = entry.find("aggregate")) port.aggregate = value->integer<std::uint16_t>();
  if (const auto value = entry.find("mode")) port.mode = static_cast<PortMode>(value->choice(mode_names));
  if (const auto value = entry.find("unit")) port.unit = value->integer<unsigned>(1, UINT8_MAX);
  return port;
}

Bmc read_bmc(const JsonValue& entry) {
  entry.allow_keys({"mac", "ip", "tag"});
  Bmc bmc{.mac = read_mac(entry.at("mac"))};
  if (const auto value = entry.find("ip")) bmc.ip = read_ipv4(*value);
  if (const auto value = entry.find("tag")) bmc.tag = read_vlan(*value);
  return bmc;
}

EthernetDevice read_device(const JsonValue& entry) {
  entry.allow_keys({"name", "kind", "agent", "lldp", "bridge_mac", "management_ip", "management_vlan",
                    "bridge_priority", "gateway", "mlag", "vlan_priorities", "bmc", "adapters", "ports"});
  EthernetDevice device{.kind = static_cast<EthernetDeviceKind>(entry.at("kind").choice(kind_names)),
                        .name = entry.at("name").text()};
  if (const auto value = entry.find("agent")) device.has_agent = value->boolean();
  if (const auto value = entry.find("lldp")) device.runs_lldp = value->boolean();
  if (const auto value = entry.find("bridge_mac")) device.bridge_mac = read_mac(*value);
  if (const auto value = entry.find("management_ip")) device.management_ip = read_ipv4(*value);
  if (const auto value = entry.find("management_vlan")) device.management_vlan = read_vlan(*value);
  if (const auto value = entry.find("bridge_priority"))
    device.bridge_priority = value->integer<std::uint16_t>();
  if (const auto value = entry.find("gateway")) device.gateway = value->boolean();
  if (const auto value = entry.find("mlag")) device.mlag = value->text();
  if (const auto value = entry.find("vlan_priorities")) {
    for (const JsonValue& item : value->items()) {
      item.allow_keys({"vlan", "priority"});
      if (!device.vlan_priorities
               .emplace(read_vlan(item.at("vlan")), item.at("priority").integer<std::uint16_t>())
               .second)
        item.at("vlan").expected("a VLAN that has no priority yet");
    }
  }
  if (const auto value = entry.find("bmc")) device.bmc = read_bmc(*value);
  if (const auto value = entry.find("adapters")) {
    for (const JsonValue& guid : value->items()) device.adapters.push_back(formats::read_guid_value(guid));
  }
  const std::vector<JsonValue> ports = entry.at("ports").items();
  if (ports.size() > max_ethernet_ports)
    entry.fail(fmt::format("{} ports; the limit is {}", ports.size(), max_ethernet_ports));
  for (const JsonValue& port : ports) device.ports.push_back(read_port(port));
  return device;
}

using DeviceByName = std::unordered_map<std::string_view, EthernetDeviceId>;

EthernetPortRef read_end(const JsonValue& entry, const EthernetNetwork& network,
                         const DeviceByName& devices) {
  entry.allow_keys({"device", "port"});
  const auto device = devices.find(entry.at("device").text());
  if (device == devices.end()) entry.at("device").expected("the name of a device");
  const std::vector<EthernetPort>& ports = network.devices[device->second].ports;
  const std::string name = entry.at("port").text();
  const auto port = std::ranges::find(ports, name, &EthernetPort::name);
  if (port == ports.end()) entry.at("port").expected(fmt::format("a port of '{}'", device->first));
  return {device->second, static_cast<std::uint32_t>(port - ports.begin())};
}

}  // namespace

MacAddress read_mac(const JsonValue& value) {
  const auto mac = parse_mac(value.text());
  if (!mac) value.expected("a MAC address such as \"02:00:00:00:00:2a\"");
  return *mac;
}

Json ethernet_to_json(const EthernetNetwork& network) {
  const auto end_json = [&](EthernetPortRef end) {
    return Json{{"device", network.devices[end.device].name}, {"port", network.port(end).name}};
  };
  Json devices = Json::array();
  for (const EthernetDevice& device : network.devices) devices.push_back(device_json(device));
  Json links = Json::array();
  for (const EthernetLink& link : network.links) {
    links.push_back({{"a", end_json(link.a)}, {"b", end_json(link.b)}});
  }
  Json section{{"devices", std::move(devices)}, {"links", std::move(links)}};
  if (network.per_vlan_trees) section["spanning_tree"] = tree_names[1];
  return section;
}

bool fits_version_1(const EthernetNetwork& network) {
  return !network.per_vlan_trees && std::ranges::all_of(network.devices, [](const EthernetDevice& device) {
    const auto is_plain = [&](const EthernetPort& port) {
      return port.mode == PortMode::Switched && port.unit == 1 && (port.aggregate == 0 || device.is_switch());
    };
    return !device.is_router() && device.mlag.empty() && device.vlan_priorities.empty() &&
           std::ranges::all_of(device.ports, is_plain);
  });
}

EthernetNetwork ethernet_from_json(const JsonValue& section) {
  section.allow_keys({"devices", "links", "spanning_tree"});
  EthernetNetwork network;
  if (const auto value = section.find("spanning_tree"))
    network.per_vlan_trees = value->choice(tree_names) == 1;
  const std::vector<JsonValue> entries = section.at("devices").items();
  for (const JsonValue& entry : entries) network.devices.add(read_device(entry));
  DeviceByName devices(network.devices.size());
  for (const EthernetDeviceId id : network.devices.ids()) {
    if (!devices.emplace(network.devices[id].name, id).second) {
      entries[raw(id)].at("name").expected("a name that no other device has");
    }
  }
  for (const JsonValue& entry : section.at("links").items()) {
    entry.allow_keys({"a", "b"});
    network.links.push_back(
        {read_end(entry.at("a"), network, devices), read_end(entry.at("b"), network, devices)});
  }
  try {
    validate(network);
  } catch (const InputError& error) {
    section.fail(error.what());
  }
  return network;
}

}  // namespace weft::eth
