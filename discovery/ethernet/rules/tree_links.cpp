// The rule that makes links of what spanning tree says.
#include <algorithm>

#include "discovery/ethernet/rule.hpp"

namespace weft::eth::rules {

namespace {

/// A bridge's address and a port ID.
using Designation = std::pair<MacAddress, std::uint16_t>;

/// A designated port's number has 12 bits, or 8 on older bridges.
std::optional<PortIndex> port_with_stp_id(const Device& device, std::uint16_t id) {
  const auto port = find_port(device.by_bridge_port, id & 0xfff);
  return port ? port : find_port(device.by_bridge_port, id & 0xff);
}

/// An MLAG is there once, by the half that comes first.
std::map<Designation, std::vector<PortId>> ports_by_designation(const Findings& findings) {
  std::map<Designation, std::vector<PortId>> segments;
  for (const DeviceId id : findings.devices.ids()) {
    for (PortIndex index = 0; index < findings.devices[id].ports.size(); ++index) {
      const Port& port = findings.port({id, index});
      if (!port.up || port.designated_bridge == no_mac || (port.designated_port & 0xfff) == 0 ||
          port.aggregate)
        continue;
      std::vector<PortId>& ports = segments[{port.designated_bridge, port.designated_port}];
      if (std::ranges::count(ports, findings.halves_of({id, index}).back()) == 0)
        ports.push_back({id, index});
    }
  }
  return segments;
}

}  // namespace

/// A designated port lists itself, so rows are matched by their bytes and the width of port numbers seldom
/// matters.
void spanning_tree(Findings& findings) {
  const auto owners = findings.mac_owners();
  std::set<MacAddress> tree_ids;
  for (const Device& device : findings.devices) tree_ids.insert(device.tree_id);
  for (auto& [designated, ports] : ports_by_designation(findings)) {
    std::optional<DeviceId> owner = owners.find(designated.first);
    if (owner && !findings.devices[*owner].is_bridge()) owner.reset();
    std::set<DeviceId> forwarding;
    bool sound = true;
    for (PortId& at : ports) {
      const Device& device = findings.devices[at.device];
      for (const PortId half : findings.halves_of(at)) {
        if (!owner && !tree_ids.contains(designated.first)) findings.port(half).faces_unpolled_switch = true;
      }
      if (findings.port(at).tree != Port::Tree::Forwarding) continue;
      sound = sound && forwarding.insert(at.device).second &&
              !(device.mlag_peer && forwarding.contains(*device.mlag_peer));
      if (at.device == owner || device.tree_id == designated.first) std::swap(at, ports.front());
    }
    if (owner && !forwarding.contains(*owner) && !findings.devices[*owner].mlag_peer) {
      const auto port = port_with_stp_id(findings.devices[*owner], designated.second);
      if (port && findings.port({*owner, *port}).tree == Port::Tree::Unknown)
        ports.insert(ports.begin(), {*owner, *port});
    }
    for (std::size_t i = 1; sound && i < ports.size(); ++i) {
      const bool blocked = findings.port(ports[i]).tree == Port::Tree::Blocked;
      findings.link_bridged(
          ports[0], ports[i],
          fmt::format("{}{} has the designated bridge {} port {:#06x}", findings.name(ports[i]),
                      blocked ? " is blocked and" : "", to_string(designated.first), designated.second));
    }
  }
}

}  // namespace weft::eth::rules
