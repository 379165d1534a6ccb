#include "harness/ethernet/true_ends.hpp"

#include "discovery/ethernet/device.hpp"
#include "sim/snmp/persona.hpp"

namespace weft::eth {
namespace {

/// The address of the first member of a bond, or of a routed aggregate, is that of all members.
std::vector<std::uint32_t> ports_sending_as(const EthernetDevice& device, std::uint32_t port) {
  const std::uint16_t aggregate = device.ports[port].aggregate;
  if (aggregate == 0 || device.bridges(device.ports[port])) return {port};
  std::vector<std::uint32_t> members;
  for (std::uint32_t other = 0; other < device.ports.size(); ++other) {
    if (device.ports[other].aggregate == aggregate) members.push_back(other);
  }
  return members.front() == port ? members : std::vector{port};
}

}  // namespace

TrueEnds::TrueEnds(const EthernetNetwork& truth) : truth_(truth) {
  for (const EthernetDeviceId id : truth.devices.ids()) by_name_.emplace(truth.devices[id].name, id);
  for (const EthernetDeviceId id : truth.devices.ids()) {
    const EthernetDevice& device = truth.devices[id];
    const auto add = [&](MacAddress mac, Ipv4Address ip, const TrueEnd& end) {
      if (mac != no_mac) by_mac_.emplace(mac, end);
      if (ip == no_ip) return;
      by_ip_.emplace(ip, end);
      by_ip_.emplace(snmp::into_loopback(ip), end);
    };
    by_name_.emplace(lower_case(device.name), id);
    add(device.bridge_mac, device.management_ip, {id});
    if (device.is_managed_switch()) add(snmp::separate_chassis_mac(device.bridge_mac), no_ip, {id});
    for (std::uint32_t port = 0; port < device.ports.size(); ++port) {
      const TrueEnd end{id, ports_sending_as(device, port)};
      add(device.ports[port].mac, device.ports[port].ip, end);
      if (device.ports[port].mac != no_mac)
        add(snmp::separate_chassis_mac(device.ports[port].mac), no_ip, device.is_host() ? end : TrueEnd{id});
    }
    if (device.bmc) add(device.bmc->mac, device.bmc->ip, {id, ports_sending_as(device, 0), true});
  }
}

std::optional<TrueEnd> TrueEnds::find_device(const std::string& name) const {
  if (const auto found = by_name_.find(name); found != by_name_.end()) return TrueEnd{found->second};
  const auto mac = parse_mac(std::string_view(name).substr(lower_case(name).starts_with("mac:") ? 4 : 0));
  if (const auto found = by_mac_.find(mac.value_or(no_mac)); found != by_mac_.end()) return found->second;
  if (const auto found = by_ip_.find(parse_ipv4(name).value_or(no_ip)); found != by_ip_.end())
    return found->second;
  for (const std::string& spelling : {lower_case(name), short_name(name)}) {
    if (const auto found = by_name_.find(spelling); found != by_name_.end()) return TrueEnd{found->second};
  }
  return std::nullopt;
}

std::vector<std::uint32_t> TrueEnds::ports_named(const EthernetDevice& device,
                                                 const std::string& name) const {
  std::vector<std::uint32_t> ports;
  if (name == no_port_name || name.empty()) return ports;
  for (std::uint32_t port = 0; port < device.ports.size(); ++port) {
    if (device.ports[port].name == name ||
        (std::isalpha(device.ports[port].name[0]) != 0 && name.ends_with("/" + device.ports[port].name)))
      return {port};
  }
  Device spellings{.loose_spelling = true};
  for (std::uint32_t port = 0; port < device.ports.size(); ++port) {
    const std::uint16_t aggregate = device.ports[port].aggregate;
    if (aggregate != 0 && lower_case(snmp::aggregate_name(device, aggregate)) == lower_case(name))
      ports.push_back(port);
    spellings.add_port({.name = device.ports[port].name});
  }
  if (const auto port = ports.empty() ? spellings.port_named(name) : std::nullopt) ports.push_back(*port);
  return ports;
}

std::optional<TrueEnd> TrueEnds::find(const End& end, bool polled) const {
  const auto by_mac = by_mac_.find(parse_mac(end.port).value_or(end.mac));
  std::optional<TrueEnd> found = find_device(end.device);
  if (!found && (polled || parse_mac(end.port)) && by_mac != by_mac_.end())
    found = TrueEnd{by_mac->second.device};
  if (!found) return std::nullopt;
  const EthernetDevice& device = truth_.devices[found->device];
  if (auto named = ports_named(device, end.port); !named.empty())
    return TrueEnd{found->device, std::move(named)};
  if (polled && end.port != no_port_name && end.port != "bmc" && !parse_mac(end.port))
    return TrueEnd{found->device};
  if (by_mac != by_mac_.end() && by_mac->second.device == found->device) {
    // Where a device has no port of that name, the address may be its chassis ID and tell nothing of the
    // port.
    const bool of_port = end.port == no_port_name || end.port == "bmc" || parse_mac(end.port);
    return of_port ? by_mac->second : TrueEnd{found->device};
  }
  return found;
}

}  // namespace weft::eth
