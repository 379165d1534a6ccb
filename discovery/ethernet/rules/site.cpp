// Rules that bring in the operator's facts.

#include "discovery/ethernet/rule.hpp"
#include "support/log.hpp"

namespace weft::eth::rules {

namespace {

/// Finds the ports that the rules file names. Letter case counts only where it tells two devices apart.
class NamedPorts {
 public:
  explicit NamedPorts(Findings& findings) : findings_(findings) {
    for (const DeviceId id : findings.devices.ids())
      by_name_[lower_case(findings.devices[id].name)].push_back(id);
  }

  std::optional<PortId> find_or_warn(const NamedPort& named) {
    const auto found = find(named);
    if (!found)
      warn(fmt::format("the rules name port '{}' of '{}', which was not discovered", named.port,
                       named.device));
    return found;
  }

  /// A stated link may end at a device, or a port of one, that nothing else shows. A polled device lists its
  /// ports.
  std::optional<PortId> find_or_add(const NamedPort& named) {
    if (const auto found = find(named)) return found;
    const std::vector<DeviceId> known = devices_called(named.device);
    if (known.empty()) {
      const DeviceId added = findings_.devices.add({.name = named.device, .ports = {{.name = named.port}}});
      by_name_[lower_case(named.device)].push_back(added);
      return PortId{added, 0};
    }
    Device& device = findings_.devices[known.front()];
    return device.polled() ? find_or_warn(named)
                           : PortId{known.front(), device.add_port({.name = named.port})};
  }

 private:
  std::vector<DeviceId> devices_called(const std::string& name) {
    const std::vector<DeviceId>& alike = by_name_[lower_case(name)];
    std::vector<DeviceId> exact = alike;
    std::erase_if(exact, [&](DeviceId id) { return findings_.devices[id].name != name; });
    return exact.empty() && alike.size() == 1 ? alike : exact;
  }

  std::optional<PortId> find(const NamedPort& named) {
    for (const DeviceId id : devices_called(named.device)) {
      if (const auto found = findings_.devices[id].port_named(named.port)) return PortId{id, *found};
    }
    return std::nullopt;
  }

  Findings& findings_;
  std::unordered_map<std::string, std::vector<DeviceId>> by_name_;  // in lower case
};

}  // namespace

void site_names(Findings& findings) {
  std::map<std::string, std::string> unused = findings.site.rename;
  for (Device& device : findings.devices) {
    std::vector<std::string> keys = device.sources;
    keys.insert(keys.begin(), device.name);
    for (const std::string& key : keys) {
      if (const auto found = findings.site.rename.find(key); found != findings.site.rename.end())
        device.name = found->second;
      unused.erase(key);
    }
  }
  for (const auto& entry : unused)
    warn(fmt::format("the rules rename '{}', but no polled device has that name", entry.first));
}

void host_inventory(Findings& findings) {
  if (findings.site.hosts.empty()) return;
  const auto owners = findings.mac_owners();
  for (const InventoryHost& host : findings.site.hosts) {
    std::optional<DeviceId> id;
    for (const auto& interface : host.interfaces) {
      if (!id) id = owners.find(interface.second);
    }
    Device& device = findings.devices[id ? *id : findings.devices.add({})];
    device.name = host.name;
    const auto add = [&](const std::string& name, MacAddress mac, bool passenger) {
      if (mac != no_mac && !owners.is_claimed(mac))
        device.add_port({.name = name, .mac = mac, .passenger = passenger});
    };
    for (const auto& [name, mac] : host.interfaces) add(name, mac, false);
    add("bmc", host.bmc, true);
    for (const MacAddress mac : host.guests) add("guest " + to_string(mac), mac, true);
  }
}

void site_ignores(Findings& findings) {
  const SiteFacts& site = findings.site;
  if (site.ignore_ports.empty() && site.not_links.empty() && site.ignore_macs.empty()) return;
  NamedPorts ports(findings);
  for (const NamedPort& named : findings.site.ignore_ports) {
    if (const auto port = ports.find_or_warn(named)) findings.port(*port).ignored = true;
  }
  for (const NamedLink& link : findings.site.not_links) {
    const auto a = ports.find_or_warn(link.a);
    const auto b = ports.find_or_warn(link.b);
    if (a && b) findings.forbidden.emplace(*a, *b);
  }
  const std::set<MacAddress> ignored(findings.site.ignore_macs.begin(), findings.site.ignore_macs.end());
  for (Device& device : findings.devices) {
    std::erase_if(device.sightings, [&](const Sighting& sighting) { return ignored.contains(sighting.mac); });
  }
}

void site_links(Findings& findings) {
  if (findings.site.links.empty()) return;
  NamedPorts ports(findings);
  for (const NamedLink& link : findings.site.links) {
    const auto a = ports.find_or_add(link.a);
    const auto b = ports.find_or_add(link.b);
    if (a && b) findings.link(*a, *b, "stated in the rules file", true);
  }
}

}  // namespace weft::eth::rules
