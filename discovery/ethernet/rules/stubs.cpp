// The rule that makes a device of each neighbour that was not polled.
#include <algorithm>

#include "discovery/ethernet/rule.hpp"

namespace weft::eth::rules {

namespace {

bool overlap(const std::vector<Ipv4Address>& a, const std::vector<Ipv4Address>& b) {
  return std::ranges::find_first_of(a, b) != a.end();
}

/// An earlier row of another protocol, on the same port, for the same neighbour.
const Neighbour* twin_of(const Device& observer, const Neighbour& row) {
  for (const Neighbour* other = observer.neighbours.data(); other != &row; ++other) {
    if (other->protocol != row.protocol && other->local_port == row.local_port && other->device &&
        (overlap(other->addresses, row.addresses) || same_name(other->name, row.name)))
      return other;
  }
  return nullptr;
}

/// Whether the device's own tables list the ports that its neighbours may announce.
bool lists_its_ports(const Device& device) {
  const auto is_placed = [](const Neighbour& row) { return row.local_port.has_value(); };
  return device.has_if_mib || !device.by_lldp_port.empty() ||
         std::ranges::any_of(device.neighbours, is_placed);
}

class StubMaker {
 public:
  explicit StubMaker(Findings& findings) : findings_(findings), known_(findings.devices.size()) {}

  void complete(DeviceId observer, Neighbour& row) {
    const bool polled = row.device && device(*row.device).polled();
    if (const Neighbour* twin = polled ? nullptr : twin_of(device(observer), row)) {
      std::tie(row.device, row.port) = std::tie(twin->device, twin->port);
      return;
    }
    if (!row.device) {
      row.device = stub_for(observer, row);
      if (!row.device) return;
      row.resolved_by.push_back(findings_.rule);
    }
    Device& far = device(*row.device);
    if (!far.has_if_mib) {
      far.announced_as_switch = far.announced_as_switch || row.is_switch;
      far.routes = far.routes || row.is_router;
    }
    if (lists_its_ports(far)) return;
    row.port = stub_port(observer, row);
    if (far.addresses.empty()) far.addresses = row.addresses;
  }

  void finish() && { std::ranges::move(stubs_, std::back_inserter(findings_.devices)); }

 private:
  struct Heard {
    DeviceId observer;
    const Neighbour* row;
  };

  Device& device(DeviceId id) { return raw(id) < known_ ? findings_.devices[id] : stubs_[raw(id) - known_]; }

  /// The identifier that tells most, and the name that it gives a nameless neighbour.
  std::pair<std::string, std::string> identifier_of(const Neighbour& row) const {
    const auto of_mac = [](MacAddress mac) { return std::pair(snmp::bytes_of(mac), station_name(mac)); };
    if (chassis_mac(row.chassis) != no_mac) return of_mac(chassis_mac(row.chassis));
    if (!row.chassis.bytes.empty() && !(findings_.checks_identities && names_a_part(row.chassis)))
      return {row.chassis.bytes, readable(row.chassis.bytes)};
    if (!row.name.empty()) return {row.name, ""};
    if (port_mac(row.port_id) != no_mac) return of_mac(port_mac(row.port_id));
    if (row.addresses.size() != 1) return {};
    return {to_string(row.addresses.front()), to_string(row.addresses.front())};
  }

  /// One identifier under two names is two devices. So is a text under two addresses, unless those can be two
  /// interfaces of a router, and a text whose one port is heard on two ports of a switch.
  bool can_be(DeviceId id, DeviceId observer, const Neighbour& row) {
    const Device& stub = device(id);
    if (!findings_.checks_identities) return true;
    if (!stub.system_name.empty() && !row.name.empty() && !same_name(stub.system_name, row.name))
      return false;
    if (chassis_mac(row.chassis) != no_mac) return true;
    if (const auto port = known_port(stub, row)) {
      const Heard& earlier = first_heard_.at({id, *port});
      if (earlier.observer == observer && earlier.row->local_port != row.local_port) return false;
      return earlier.row->addresses.empty() || row.addresses.empty() ||
             overlap(earlier.row->addresses, row.addresses);
    }
    if (stub.addresses.empty() || row.addresses.empty()) return true;
    const bool one_network = raw(stub.addresses.front()) >> 16 == raw(row.addresses.front()) >> 16;
    return overlap(stub.addresses, row.addresses) || stub.routes || row.is_router || !one_network;
  }

  std::optional<DeviceId> stub_for(DeviceId observer, const Neighbour& row) {
    const auto [identifier, stand_in] = identifier_of(row);
    if (identifier.empty()) return std::nullopt;
    std::vector<DeviceId>& namesakes = by_identifier_[{
        identifier,
        short_name(findings_.checks_identities && chassis_mac(row.chassis) == no_mac ? row.name : "")}];
    auto found = std::ranges::find_if(namesakes, [&](DeviceId id) { return can_be(id, observer, row); });
    if (found == namesakes.end()) {
      found = namesakes.insert(found, DeviceId(known_ + stubs_.size()));
      stubs_.push_back({.name = stand_in, .chassis = row.chassis, .loose_spelling = true});
    }
    Device& stub = device(*found);
    if (stub.system_name.empty() && !row.name.empty()) {
      stub.system_name = row.name;
      stub.name = readable(row.name);
    }
    return *found;
  }

  static std::string port_name(const Neighbour& row) {
    return row.port_id.bytes.empty() ? std::string(no_port_name) : readable(row.port_id.bytes);
  }

  static std::optional<PortIndex> known_port(const Device& stub, const Neighbour& row) {
    const MacAddress mac = port_mac(row.port_id);
    const std::string name = port_name(row);
    const auto port =
        stub.only_port([&](const Port& at) { return at.name == name || (mac != no_mac && at.mac == mac); });
    return !port && row.protocol == Neighbour::Protocol::Cdp ? stub.port_named(name) : port;
  }

  /// A switch that gives its chassis address for every port has a different one towards each observer, and a
  /// bond that gives one address for all members has a different one towards each member of an aggregate.
  PortIndex stub_port(DeviceId observer, const Neighbour& row) {
    Device& stub = device(*row.device);
    const bool ambiguous =
        row.port_id.bytes.empty() || (row.port_id.bytes == row.chassis.bytes && row.is_switch);
    auto port = ambiguous ? std::nullopt : known_port(stub, row);
    if (const auto earlier = port ? first_heard_.find({*row.device, *port}) : first_heard_.end();
        earlier != first_heard_.end()) {
      const bool elsewhere =
          earlier->second.observer != observer || earlier->second.row->local_port != row.local_port;
      const bool bundled = row.local_port && device(observer).ports[*row.local_port].aggregate;
      if (elsewhere && bundled && port_mac(row.port_id) != no_mac) port.reset();
    }
    if (!port) port = stub.add_port({.name = port_name(row), .mac = port_mac(row.port_id)});
    first_heard_.emplace(PortId{*row.device, *port}, Heard{observer, &row});
    return *port;
  }

  Findings& findings_;
  std::size_t known_;
  std::vector<Device> stubs_;
  std::map<std::pair<std::string, std::string>, std::vector<DeviceId>> by_identifier_;
  std::map<PortId, Heard> first_heard_;
};

}  // namespace

void stub_neighbours(Findings& findings) {
  StubMaker maker(findings);
  for (const DeviceId id : findings.devices.ids()) {
    for (Neighbour& row : findings.devices[id].neighbours) maker.complete(id, row);
  }
  std::move(maker).finish();
}

}  // namespace weft::eth::rules
