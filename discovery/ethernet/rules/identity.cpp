// Rules that tell which device a neighbour is. Sites reuse names and addresses, and clusters and enclosures
// share them, so each rule accepts a match only if nothing else in the announcement contradicts it.
#include <algorithm>

#include "discovery/ethernet/rule.hpp"

namespace weft::eth::rules {

namespace {

using IdentityResolver = std::function<std::optional<DeviceId>(DeviceId observer, const Neighbour&)>;

void resolve_neighbours(Findings& findings, const IdentityResolver& resolve) {
  for (const DeviceId id : findings.devices.ids()) {
    for (Neighbour& neighbour : findings.devices[id].neighbours) {
      if (neighbour.device) continue;
      neighbour.device = resolve(id, neighbour);
      if (neighbour.device) neighbour.resolved_by.push_back(findings.rule);
    }
  }
}

std::vector<std::string> names_of(const Device& device) {
  std::vector<std::string> names = device.other_names;
  names.push_back(device.polled() ? device.system_name : device.name);
  std::erase(names, "");
  return names;
}

/// Some devices give CDP a MAC address for their name.
MacAddress announced_mac(const Neighbour& row) {
  return row.chassis.bytes.empty() ? parse_mac(row.name).value_or(no_mac) : chassis_mac(row.chassis);
}

/// What each identifier of an announcement says about one device.
struct Comparison {
  enum class Says : std::uint8_t { Nothing, Same, Other };

  Comparison(const Device& device, const Neighbour& row) {
    const auto says = [](bool both_known, bool same) {
      return !both_known ? Says::Nothing : same ? Says::Same : Says::Other;
    };
    const std::vector<std::string> names = names_of(device);
    name = says(!names.empty() && !row.name.empty(),
                std::ranges::any_of(names, [&](const std::string& own) { return same_name(own, row.name); }));
    if (name == Says::Other && row.chassis.bytes.empty() && parse_mac(row.name)) name = Says::Nothing;
    const std::size_t owned = std::ranges::count_if(
        row.addresses, [&](Ipv4Address ip) { return std::ranges::binary_search(device.addresses, ip); });
    address = says(!device.addresses.empty() && !row.addresses.empty(), owned > 0);
    all_addresses = owned == row.addresses.size();
    const bool telling =
        !row.chassis.bytes.empty() && !device.chassis.bytes.empty() && !names_a_part(row.chassis);
    chassis = says(telling, row.chassis.bytes == device.chassis.bytes);
    other_mac =
        chassis == Says::Other && chassis_mac(row.chassis) != no_mac && chassis_mac(device.chassis) != no_mac;
  }

  Says name;
  Says address;
  Says chassis;
  bool all_addresses;
  bool other_mac;  // both chassis IDs are MAC addresses, and they differ
};
using Says = Comparison::Says;

/// The device, if `holds` does for it. With the rule identity-checks off, only chassis MAC addresses count.
std::optional<DeviceId> provided(const Findings& findings, std::optional<DeviceId> found,
                                 const Neighbour& row, const std::function<bool(const Comparison&)>& holds) {
  if (!found) return std::nullopt;
  const Comparison comparison(findings.devices[*found], row);
  return !comparison.other_mac && (!findings.checks_identities || holds(comparison)) ? found : std::nullopt;
}

/// A MAC address outweighs a sysName, but not the name that the device says it announces.
bool announces_other_name(const Findings& findings, DeviceId id, const Neighbour& row) {
  const Device& device = findings.devices[id];
  return findings.checks_identities && !device.other_names.empty() &&
         row.name.find(' ') == std::string::npos && Comparison(device, row).name == Says::Other;
}

std::optional<PortIndex> announced_port(const Device& device, const Neighbour& row) {
  const auto is_announced = [&](const Port& port) {
    return !row.port_id.bytes.empty() && port.lldp_id.bytes == row.port_id.bytes;
  };
  if (const auto port = device.only_port(is_announced)) return port;
  if (const auto port = device.port_with_mac(port_mac(row.port_id))) return port;
  if (const auto port = device.port_identified(row.port_id)) return port;
  return device.port_described(row.port_description);
}

class NameIndex {
 public:
  explicit NameIndex(const Findings& findings) {
    for (const DeviceId id : findings.devices.ids()) {
      for (const std::string& name : names_of(findings.devices[id])) {
        whole_.add(lower_case(name), id);
        shortened_.add(short_name(name), id);
      }
    }
  }

  /// Either side may lack the domain, but two different domains are two names.
  std::optional<DeviceId> find(const std::string& name) const {
    if (short_name(name).empty()) return std::nullopt;
    if (const auto found = whole_.find(lower_case(name.substr(0, name.find('('))))) return found;
    return (name.find('.') == std::string::npos ? shortened_ : whole_).find(short_name(name));
  }

 private:
  UniqueIndex<std::string> whole_;
  UniqueIndex<std::string> shortened_;
};

}  // namespace

void identity_checks(Findings& findings) { findings.checks_identities = true; }

void neighbour_by_chassis(Findings& findings) {
  UniqueIndex<std::string> index;
  for (const DeviceId id : findings.devices.ids()) {
    if (!findings.devices[id].chassis.bytes.empty()) index.add(findings.devices[id].chassis.bytes, id);
  }
  resolve_neighbours(findings, [&](DeviceId, const Neighbour& row) -> std::optional<DeviceId> {
    const auto found = index.find(row.chassis.bytes);
    if (found && chassis_mac(row.chassis) != no_mac)
      return announces_other_name(findings, *found, row) ? std::nullopt : found;
    return provided(findings, found, row, [&](const Comparison& it) {
      if (it.name != Says::Nothing) return it.name == Says::Same;
      return it.address == Says::Nothing ? !names_a_part(row.chassis) : it.all_addresses;
    });
  });
}

void neighbour_by_mac(Findings& findings) {
  const auto owners = findings.mac_owners();
  resolve_neighbours(findings, [&](DeviceId, const Neighbour& row) -> std::optional<DeviceId> {
    for (const MacAddress mac : {announced_mac(row), port_mac(row.port_id)}) {
      const auto owner = owners.find(mac);
      if (owner && !announces_other_name(findings, *owner, row)) return owner;
    }
    return std::nullopt;
  });
}

void neighbour_by_address(Findings& findings) {
  UniqueIndex<Ipv4Address> index;
  for (const DeviceId id : findings.devices.ids()) {
    for (const Ipv4Address ip : findings.devices[id].addresses) index.add(ip, id);
  }
  resolve_neighbours(findings, [&](DeviceId observer, const Neighbour& row) {
    std::set<std::optional<DeviceId>> owners;
    for (const Ipv4Address ip : row.addresses) owners.insert(index.find(ip));
    owners.erase(std::nullopt);
    // The observer's own address is more likely a shared default than a loop, unless it is the chassis ID.
    const auto is_chassis = [&](Ipv4Address ip) { return row.chassis.bytes == '\1' + snmp::bytes_of(ip); };
    if (owners.contains(observer) && std::ranges::none_of(findings.devices[observer].addresses, is_chassis))
      owners.clear();
    return provided(findings, owners.size() == 1 ? *owners.begin() : std::nullopt, row,
                    [](const Comparison& it) {
                      return it.name == Says::Nothing ? it.all_addresses && it.chassis != Says::Other
                                                      : it.name == Says::Same;
                    });
  });
}

void neighbour_by_name(Findings& findings) {
  const NameIndex index(findings);
  resolve_neighbours(findings, [&](DeviceId observer, const Neighbour& row) -> std::optional<DeviceId> {
    if (row.name.empty() && names_a_part(row.chassis)) return std::nullopt;
    const std::string& name = row.name.empty() ? row.chassis.bytes : row.name;
    const auto found = index.find(name);
    // A neighbour with the observer's own name is more likely a namesake than a loop.
    if (found == observer && name != row.chassis.bytes) return std::nullopt;
    return provided(findings, found, row, [](const Comparison& it) { return it.address != Says::Other; });
  });
}

/// Two ports that name each other outweigh one identifier that differs: the chassis ID of a stack's unit, an
/// address in a management VRF, or a name that is cut short.
void neighbour_by_return(Findings& findings) {
  const NameIndex index(findings);
  std::multimap<PortId, std::pair<PortId, const Neighbour*>>
      heard_by;  // a port, and the ports that may hear it
  std::set<const Neighbour*> certain;
  for (const DeviceId id : findings.devices.ids()) {
    for (const Neighbour& row : findings.devices[id].neighbours) {
      const auto far = row.device ? row.device : index.find(row.name);
      const auto port = far && row.local_port ? announced_port(findings.devices[*far], row) : std::nullopt;
      if (!port || PortId{*far, *port} == PortId{id, *row.local_port}) continue;
      heard_by.emplace(PortId{*far, *port}, std::pair(PortId{id, *row.local_port}, &row));
      if (row.device) certain.insert(&row);
    }
  }
  const auto is_likely = [](const Comparison& it) {
    return it.name == Says::Same && (!it.other_mac || it.address == Says::Same);
  };
  resolve_neighbours(findings, [&](DeviceId observer, const Neighbour& row) -> std::optional<DeviceId> {
    if (!row.local_port) return std::nullopt;
    for (auto [at, end] = heard_by.equal_range({observer, *row.local_port}); at != end; ++at) {
      const auto& [port, answer] = at->second;
      const Device& far = findings.devices[port.device];
      if (announced_port(far, row) != port.port) continue;
      const Comparison it(far, row);
      const bool anonymous =
          names_of(far).empty() && it.chassis == Says::Nothing && it.address == Says::Nothing;
      const bool fits = certain.contains(answer)
                            ? anonymous || it.name == Says::Same || it.chassis == Says::Same ||
                                  (it.address == Says::Same && it.name == Says::Nothing)
                            : is_likely(it) && is_likely(Comparison(findings.devices[observer], *answer));
      if (fits) return port.device;
    }
    return std::nullopt;
  });
}

}  // namespace weft::eth::rules
