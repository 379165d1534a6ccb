// Rules that bring in the operator's facts.
#include <algorithm>

#include "discovery/ethernet/rule.hpp"
#include "support/log.hpp"

namespace weft::eth::rules {

namespace {

std::optional<PortId> find_or_warn(const Findings& findings, const NamedPort& named) {
  const auto found = findings.find(named);
  if (!found)
    warn(fmt::format("the rules name port '{}' of '{}', which was not discovered", named.port, named.device));
  return found;
}

/// A stated link may end at a device, or a port of one, that nothing else shows. A polled device lists its
/// ports.
std::optional<PortId> find_or_add(Findings& findings, const NamedPort& named) {
  if (const auto found = findings.find(named)) return found;
  for (const DeviceId id : findings.devices.ids()) {
    if (findings.devices[id].name != named.device) continue;
    if (findings.devices[id].polled()) return find_or_warn(findings, named);
    return PortId{id, findings.devices[id].add_port({.name = named.port})};
  }
  return PortId{findings.devices.add({.name = named.device, .ports = {{.name = named.port}}}), 0};
}

}  // namespace

void site_names(Findings& findings) {
  for (Device& device : findings.devices) {
    std::vector<std::string> keys = device.sources;
    keys.insert(keys.begin(), device.name);
    for (const std::string& key : keys) {
      if (const auto found = findings.site.rename.find(key); found != findings.site.rename.end())
        device.name = found->second;
    }
  }
}

void host_inventory(Findings& findings) {
  if (findings.site.hosts.empty()) return;
  const auto owners = findings.mac_owners();
  for (const InventoryHost& host : findings.site.hosts) {
    std::optional<DeviceId> id;
    for (const auto& interface : host.interfaces) {
      if (const auto owner = owners.find(interface.second); owner != owners.end() && !id) id = owner->second;
    }
    Device& device = findings.devices[id ? *id : findings.devices.add({})];
    device.name = host.name;
    const auto add = [&](const std::string& name, MacAddress mac, bool passenger) {
      if (mac != no_mac && !owners.contains(mac))
        device.add_port({.name = name, .mac = mac, .passenger = passenger});
    };
    for (const auto& [name, mac] : host.interfaces) add(name, mac, false);
    add("bmc", host.bmc, true);
    for (const MacAddress mac : host.guests) add("guest " + to_string(mac), mac, true);
  }
}

void site_ignores(Findings& findings) {
  for (const NamedPort& named : findings.site.ignore_ports) {
    if (const auto port = find_or_warn(findings, named)) findings.port(*port).ignored = true;
  }
  for (const NamedLink& link : findings.site.not_links) {
    const auto a = find_or_warn(findings, link.a);
    const auto b = find_or_warn(findings, link.b);
    if (a && b) findings.forbidden.emplace_back(*a, *b);
  }
  const std::set<MacAddress> ignored(findings.site.ignore_macs.begin(), findings.site.ignore_macs.end());
  for (Device& device : findings.devices) {
    std::erase_if(device.sightings, [&](const Sighting& sighting) { return ignored.contains(sighting.mac); });
  }
}

void site_links(Findings& findings) {
  for (const NamedLink& link : findings.site.links) {
    const auto a = find_or_add(findings, link.a);
    const auto b = find_or_add(findings, link.b);
    if (a && b) findings.link(*a, *b, "stated in the rules file", true);
  }
}

}  // namespace weft::eth::rules
