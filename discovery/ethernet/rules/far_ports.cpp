// Rules that tell which of a neighbour's ports it announced. Each takes only a unique match.

#include "discovery/ethernet/rule.hpp"
#include "support/whole_number.hpp"

namespace weft::eth::rules {

namespace {

using FarPortResolver = std::function<std::optional<PortIndex>(const Device& far, const Neighbour&)>;

void resolve_ports(Findings& findings, const FarPortResolver& resolve) {
  for (Device& device : findings.devices) {
    for (Neighbour& neighbour : device.neighbours) {
      if (!neighbour.device || neighbour.port) continue;
      neighbour.port = resolve(findings.devices[*neighbour.device], neighbour);
      if (neighbour.port) neighbour.resolved_by.push_back(findings.rule);
    }
  }
}

}  // namespace

void port_by_announcement(Findings& findings) {
  resolve_ports(findings, [](const Device& far, const Neighbour& neighbour) {
    return far.only_port([&](const Port& port) {
      return !port.lldp_id.bytes.empty() && port.lldp_id.bytes == neighbour.port_id.bytes;
    });
  });
}

void port_by_name(Findings& findings) {
  resolve_ports(findings, [](const Device& far, const Neighbour& neighbour) {
    return port_mac(neighbour.port_id) == no_mac ? far.port_identified(neighbour.port_id) : std::nullopt;
  });
}

/// RouterOS announces "bridge1/ether2", or "bridge1/bond1/ether2", for the port ether2.
void port_by_path(Findings& findings) {
  resolve_ports(findings, [](const Device& far, const Neighbour& neighbour) -> std::optional<PortIndex> {
    const std::string& path = neighbour.port_id.bytes;
    const auto is_top = [&](const Port& port) { return !port.physical && path.starts_with(port.name + "/"); };
    if (std::ranges::none_of(far.ports, is_top)) return std::nullopt;
    return far.only_port([&](const Port& port) { return port.physical && path.ends_with("/" + port.name); });
  });
}

void port_by_mac(Findings& findings) {
  resolve_ports(findings, [](const Device& far, const Neighbour& neighbour) {
    return far.port_with_mac(port_mac(neighbour.port_id));
  });
}

void port_by_description(Findings& findings) {
  resolve_ports(findings, [](const Device& far, const Neighbour& neighbour) {
    return far.port_described(neighbour.port_description);
  });
}

void port_by_number(Findings& findings) {
  resolve_ports(findings, [](const Device& far, const Neighbour& neighbour) -> std::optional<PortIndex> {
    const auto number = whole_number<std::int64_t>(neighbour.port_id.bytes);
    if (!number) return std::nullopt;
    std::set<PortIndex> meanings;
    for (const auto* numbering : {&far.by_if_index, &far.by_bridge_port}) {
      const auto port = find_port(*numbering, *number);
      if (port && far.ports[*port].takes_cable()) meanings.insert(*port);
    }
    return meanings.size() == 1 ? std::optional(*meanings.begin()) : std::nullopt;
  });
}

/// Either the neighbour names this very port, or each of the two devices hears the other on one port only.
void port_by_return(Findings& findings) {
  std::map<std::pair<DeviceId, DeviceId>, std::vector<const Neighbour*>> rows;
  std::map<const Neighbour*, DeviceId> observers;
  for (const DeviceId id : findings.devices.ids()) {
    for (const Neighbour& neighbour : findings.devices[id].neighbours) {
      if (!neighbour.device) continue;
      rows[{id, *neighbour.device}].push_back(&neighbour);
      if (!neighbour.port) observers[&neighbour] = id;
    }
  }
  resolve_ports(findings, [&](const Device& /*far*/, const Neighbour& neighbour) -> std::optional<PortIndex> {
    const DeviceId observer = observers.at(&neighbour);
    if (!neighbour.local_port || observer == *neighbour.device) return std::nullopt;
    std::set<std::optional<PortIndex>> here;
    std::set<std::optional<PortIndex>> there;
    std::set<std::optional<PortIndex>> naming_this_port;
    for (const Neighbour* row : rows[{observer, *neighbour.device}]) here.insert(row->local_port);
    for (const Neighbour* row : rows[{*neighbour.device, observer}]) {
      if (!row->port) there.insert(row->local_port);
      if (row->port == neighbour.local_port) naming_this_port.insert(row->local_port);
    }
    if (naming_this_port.size() == 1) return *naming_this_port.begin();
    return naming_this_port.empty() && here.size() == 1 && there.size() == 1 ? *there.begin() : std::nullopt;
  });
}

}  // namespace weft::eth::rules
