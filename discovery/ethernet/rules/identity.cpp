// Rules that tell which walks are one device, and which device a neighbour is.
#include <algorithm>

#include "discovery/ethernet/rule.hpp"
#include "support/error.hpp"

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

/// Names and addresses are reused; two different chassis MAC addresses outweigh them.
std::optional<DeviceId> unless_contradicted(const Findings& findings, std::optional<DeviceId> found,
                                            const Neighbour& neighbour) {
  if (!found) return std::nullopt;
  const MacAddress own = chassis_mac(findings.devices[*found].chassis);
  const MacAddress announced = chassis_mac(neighbour.chassis);
  return own != no_mac && announced != no_mac && own != announced ? std::nullopt : found;
}

Device stub_for(const Neighbour& neighbour) {
  Device stub{.name = readable(neighbour.name), .chassis = neighbour.chassis, .loose_spelling = true};
  const MacAddress mac =
      neighbour.chassis.bytes.empty() ? port_mac(neighbour.port_id) : chassis_mac(neighbour.chassis);
  if (stub.name.empty()) stub.name = mac != no_mac ? station_name(mac) : readable(neighbour.chassis.bytes);
  return stub;
}

/// The port of a device that was not polled, added if it is new.
PortIndex stub_port(Device& stub, const Neighbour& neighbour) {
  const MacAddress mac = port_mac(neighbour.port_id);
  // A switch that gives its chassis address for every port has a different one towards each observer.
  const bool ambiguous = neighbour.port_id.bytes.empty() ||
                         (neighbour.port_id.bytes == neighbour.chassis.bytes && neighbour.is_switch);
  const std::string name =
      neighbour.port_id.bytes.empty() ? std::string(no_port_name) : readable(neighbour.port_id.bytes);
  std::optional<PortIndex> port =
      stub.only_port([&](const Port& at) { return at.name == name || (mac != no_mac && at.mac == mac); });
  if (!port && neighbour.protocol == Neighbour::Protocol::Cdp) port = stub.port_named(name);
  return port && !ambiguous ? *port : stub.add_port({.name = name, .mac = mac});
}

/// Another protocol's row, on the same port, for the same neighbour.
const Neighbour* twin_of(const Device& observer, const Neighbour& neighbour) {
  for (const Neighbour& other : observer.neighbours) {
    const bool same_address =
        std::ranges::find_first_of(other.addresses, neighbour.addresses) != other.addresses.end();
    if (other.protocol != neighbour.protocol && other.local_port == neighbour.local_port && other.device &&
        (same_address || (!other.name.empty() && short_name(other.name) == short_name(neighbour.name)))) {
      return &other;
    }
  }
  return nullptr;
}

}  // namespace

/// Walks are of one device if they agree on its name and on its own addresses. The walk with the most rows is
/// kept.
void merge_agents(Findings& findings) {
  const auto linked = [](const Device& device) {
    return std::ranges::any_of(device.neighbours,
                               [](const Neighbour& row) { return row.device.has_value(); });
  };
  const bool ports_are_noted = !findings.claims.empty() || !findings.forbidden.empty() ||
                               !findings.doubts.empty() || !findings.conflicts.empty() || findings.forwarding;
  if (ports_are_noted || std::ranges::any_of(findings.devices, linked)) {
    throw InputError("the rule merge-agents must run before those that find neighbours and links");
  }
  IdVector<DeviceId, Device> merged;
  std::map<std::tuple<std::string, std::set<MacAddress>, std::vector<Ipv4Address>>, DeviceId> known;
  for (Device& device : findings.devices) {
    std::set<MacAddress> macs{device.bridge_mac, chassis_mac(device.chassis)};
    for (const Port& port : device.ports) macs.insert(port.mac);
    macs.erase(no_mac);
    const bool anonymous = macs.empty() && device.addresses.empty();
    const auto [entry, fresh] =
        known.emplace(std::tuple(device.system_name, macs, device.addresses), DeviceId(merged.size()));
    if (fresh || anonymous || !device.polled()) {
      merged.push_back(std::move(device));
      continue;
    }
    Device& kept = merged[entry->second];
    std::vector<std::string> sources = kept.sources;
    sources.insert(sources.end(), device.sources.begin(), device.sources.end());
    if (device.neighbours.size() + device.sightings.size() > kept.neighbours.size() + kept.sightings.size())
      kept = std::move(device);
    kept.sources = std::move(sources);
  }
  findings.devices = std::move(merged);
  findings.name_devices();
}

void neighbour_by_chassis(Findings& findings) {
  UniqueIndex<std::string> index;
  for (const DeviceId id : findings.devices.ids()) {
    if (!findings.devices[id].chassis.bytes.empty()) index.add(findings.devices[id].chassis.bytes, id);
  }
  resolve_neighbours(
      findings, [&](DeviceId, const Neighbour& neighbour) { return index.find(neighbour.chassis.bytes); });
}

void neighbour_by_mac(Findings& findings) {
  const auto owners = findings.mac_owners();
  resolve_neighbours(findings, [&](DeviceId, const Neighbour& neighbour) -> std::optional<DeviceId> {
    for (const MacAddress mac : {chassis_mac(neighbour.chassis), port_mac(neighbour.port_id)}) {
      if (const auto owner = owners.find(mac)) return owner;
    }
    return std::nullopt;
  });
}

void neighbour_by_address(Findings& findings) {
  UniqueIndex<Ipv4Address> index;
  for (const DeviceId id : findings.devices.ids()) {
    for (const Ipv4Address ip : findings.devices[id].addresses) index.add(ip, id);
  }
  resolve_neighbours(findings, [&](DeviceId observer, const Neighbour& neighbour) {
    std::set<std::optional<DeviceId>> owners;
    for (const Ipv4Address ip : neighbour.addresses) owners.insert(index.find(ip));
    owners.erase(std::nullopt);
    // The observer's own address is more likely a shared default than a loop, unless it is the chassis ID.
    const auto is_chassis = [&](Ipv4Address ip) {
      return neighbour.chassis.bytes == '\1' + snmp::bytes_of(ip);
    };
    if (owners.contains(observer) && std::ranges::none_of(findings.devices[observer].addresses, is_chassis))
      owners.clear();
    return unless_contradicted(findings, owners.size() == 1 ? *owners.begin() : std::nullopt, neighbour);
  });
}

void neighbour_by_name(Findings& findings) {
  UniqueIndex<std::string> whole;
  UniqueIndex<std::string> shortened;
  for (const DeviceId id : findings.devices.ids()) {
    const Device& device = findings.devices[id];
    std::vector<std::string> names = device.other_names;
    names.push_back(device.polled() ? device.system_name : device.name);
    for (const std::string& name : names) {
      whole.add(lower_case(name), id);
      shortened.add(short_name(name), id);
    }
  }
  resolve_neighbours(findings, [&](DeviceId observer, const Neighbour& neighbour) -> std::optional<DeviceId> {
    const std::string& name = neighbour.name.empty() ? neighbour.chassis.bytes : neighbour.name;
    if (short_name(name).empty()) return std::nullopt;
    // Either side may lack the domain, but two different domains are two names.
    auto found = whole.find(lower_case(name.substr(0, name.find('('))));
    if (!found)
      found = name.find('.') == std::string::npos ? shortened.find(short_name(name))
                                                  : whole.find(short_name(name));
    // A neighbour with the observer's own name is more likely a namesake than a loop.
    if (found == observer && name != neighbour.chassis.bytes) return std::nullopt;
    return unless_contradicted(findings, found, neighbour);
  });
}

void stub_neighbours(Findings& findings) {
  const std::size_t known = findings.devices.size();
  IdVector<DeviceId, Device> stubs;
  std::map<std::string, DeviceId> by_key;
  for (Device& observer : findings.devices) {
    for (Neighbour& neighbour : observer.neighbours) {
      if (const Neighbour* twin = neighbour.device && findings.devices[*neighbour.device].polled()
                                      ? nullptr
                                      : twin_of(observer, neighbour);
          twin != nullptr && twin < &neighbour) {
        std::tie(neighbour.device, neighbour.port) = std::tie(twin->device, twin->port);
        continue;
      }
      if (!neighbour.device) {
        const bool by_port = neighbour.chassis.bytes.empty() && port_mac(neighbour.port_id) != no_mac &&
                             neighbour.name.empty();
        const std::string& key = by_port                           ? neighbour.port_id.bytes
                                 : neighbour.chassis.bytes.empty() ? neighbour.name
                                                                   : neighbour.chassis.bytes;
        if (key.empty()) continue;
        const auto [entry, fresh] = by_key.emplace(key, DeviceId(known + stubs.size()));
        if (fresh) stubs.push_back(stub_for(neighbour));
        neighbour.device = entry->second;
        neighbour.resolved_by.push_back(findings.rule);
      }
      Device& far = raw(*neighbour.device) < known ? findings.devices[*neighbour.device]
                                                   : stubs[DeviceId(raw(*neighbour.device) - known)];
      far.announced_as_switch =
          far.announced_as_switch || (neighbour.is_switch && (!far.polled() || far.ports.empty()));
      if (far.polled() && !far.by_if_index.empty()) continue;
      neighbour.port = stub_port(far, neighbour);
      if (far.addresses.empty()) far.addresses = neighbour.addresses;
    }
  }
  std::move(stubs.begin(), stubs.end(), std::back_inserter(findings.devices));
}

}  // namespace weft::eth::rules
