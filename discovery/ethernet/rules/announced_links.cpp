// Rules that make links of what LLDP, CDP, LACP and spanning tree say.
#include <algorithm>

#include "discovery/ethernet/rule.hpp"

namespace weft::eth::rules {

namespace {

/// What one port hears. A neighbour that is not known in full has no port here.
struct Heard {
  std::vector<const Neighbour*> rows;
  std::set<std::pair<std::optional<DeviceId>, std::optional<PortIndex>>> distinct;

  std::optional<PortId> only_neighbour() const {
    if (distinct.size() != 1 || !distinct.begin()->second) return std::nullopt;
    return PortId{*distinct.begin()->first, *distinct.begin()->second};
  }
};

std::map<PortId, Heard> hearing(Findings& findings) {
  std::map<PortId, Heard> heard;
  for (const DeviceId id : findings.devices.ids()) {
    for (const Neighbour& row : findings.devices[id].neighbours) {
      if (!row.local_port || (row.device == id && row.port == row.local_port)) continue;
      const PortId local{id, *row.local_port};
      Heard& at = heard[local];
      at.rows.push_back(&row);
      at.distinct.emplace(row.device, row.port);
      if (row.is_switch && (!row.device || !findings.devices[*row.device].is_bridge())) {
        findings.port(local).faces_unpolled_switch = true;
        findings.port(findings.logical(local)).faces_unpolled_switch = true;
      }
    }
  }
  // One protocol may tell the port of a neighbour where another does not.
  for (auto& entry : heard) {
    auto& distinct = entry.second.distinct;
    for (auto at = distinct.begin(); at != distinct.end();) {
      const auto next = std::next(at);
      at = !at->second && next != distinct.end() && next->first == at->first ? distinct.erase(at) : next;
    }
  }
  return heard;
}

void link_as_heard(Findings& findings, PortId at, const Neighbour& row) {
  if (!row.device || !row.port) return;
  constexpr std::string_view protocols[] = {"LLDP", "CDP", "the private table"};
  std::string detail =
      fmt::format("{}: {} hears '{}' port '{}'", protocols[raw(row.protocol)], findings.name(at),
                  readable(row.name.empty() ? row.chassis.bytes : row.name), readable(row.port_id.bytes));
  for (const std::string& rule : row.resolved_by) detail += ", " + rule;
  findings.link(at, {*row.device, *row.port}, std::move(detail));
}

bool hears(const Heard& heard, DeviceId device) {
  return std::ranges::any_of(heard.rows, [&](const Neighbour* row) { return row->device == device; });
}

/// A designated port's number has 12 bits, or 8 on older bridges.
std::optional<PortIndex> port_with_stp_id(const Device& device, std::uint16_t id) {
  const auto port = find_port(device.by_bridge_port, id & 0xfff);
  return port ? port : find_port(device.by_bridge_port, id & 0xff);
}

}  // namespace

/// The columns of a walk are read at different times, so a port that is down does not disprove a neighbour
/// that is known in no other way. Such a link stays, marked as down.
void stale_neighbours(Findings& findings) {
  const auto identity = [](const Neighbour& row) {
    return std::tuple(row.chassis.bytes, row.name, row.port_id.bytes);
  };
  std::set<std::tuple<std::string, std::string, std::string>> alive;
  for (const Device& device : findings.devices) {
    for (const Neighbour& row : device.neighbours) {
      if (!row.local_port || device.ports[*row.local_port].up) alive.insert(identity(row));
    }
  }
  for (const DeviceId id : findings.devices.ids()) {
    std::erase_if(findings.devices[id].neighbours, [&](const Neighbour& row) {
      if (!row.local_port || findings.port({id, *row.local_port}).up) return false;
      if (!alive.contains(identity(row)) && !(row.device && findings.devices[*row.device].polled()))
        return false;
      findings.doubts.emplace(PortId{id, *row.local_port},
                              fmt::format("is down, though it still lists '{}'", readable(row.name)));
      return true;
    });
  }
}

void two_sided_links(Findings& findings) {
  const std::map<PortId, Heard> heard = hearing(findings);
  for (const auto& [at, here] : heard) {
    const auto far = here.only_neighbour();
    const auto there = far ? heard.find(*far) : heard.end();
    if (there == heard.end() || there->second.only_neighbour() != at) continue;
    for (const Neighbour* row : here.rows) link_as_heard(findings, at, *row);
  }
}

void one_sided_links(Findings& findings) {
  const std::map<PortId, Heard> heard = hearing(findings);
  for (const auto& [at, here] : heard) {
    const auto far = here.only_neighbour();
    if (!far) continue;
    const auto there = heard.find(*far);
    const bool answered = there != heard.end();
    if (answered && (there->second.only_neighbour() == at || there->second.distinct.size() > 1)) continue;
    const auto other = answered ? there->second.only_neighbour() : std::nullopt;
    const bool disowned =
        answered && there->second.distinct.begin()->first && (other || !hears(there->second, at.device));
    if (disowned || !findings.port(*far).up) {
      findings.conflicts.emplace_back(at, fmt::format("it hears {}, which {}", findings.name(*far),
                                                      disowned ? "hears another port" : "is down"));
      continue;
    }
    for (const Neighbour* row : here.rows) link_as_heard(findings, at, *row);
  }
}

/// MikroTik's own protocol crosses switches, so its many neighbours say nothing of a segment.
void shared_ports(Findings& findings) {
  for (const auto& [at, here] : hearing(findings)) {
    for (const Neighbour* row : here.rows) {
      if (here.distinct.size() > 1 && row->protocol != Neighbour::Protocol::Private)
        link_as_heard(findings, at, *row);
    }
  }
}

void lacp(Findings& findings) {
  std::map<std::pair<MacAddress, std::int64_t>, std::vector<PortId>> actors;
  std::vector<PortId> members;
  for (const DeviceId id : findings.devices.ids()) {
    const Device& device = findings.devices[id];
    for (PortIndex index = 0; index < device.ports.size(); ++index) {
      const Port& port = device.ports[index];
      if (port.lacp_partner_system == no_mac || !port.up || !port.aggregate) continue;
      members.push_back({id, index});
      actors[{port.lacp_system != no_mac ? port.lacp_system : device.bridge_mac, port.lacp_port}].push_back(
          {id, index});
    }
  }
  for (const PortId at : members) {
    const Port& port = findings.port(at);
    const std::vector<PortId>& partners = actors[{port.lacp_partner_system, port.lacp_partner_port}];
    if (partners.size() != 1 || port.lacp_partner_port < 0 ||
        findings.port(partners[0]).lacp_partner_port != port.lacp_port)
      continue;
    findings.link(at, partners[0],
                  fmt::format("{} has the partner {} port {}", findings.name(at),
                              to_string(port.lacp_partner_system), port.lacp_partner_port));
  }
}

/// A designated port lists itself, so rows are matched by their bytes and the width of port numbers seldom
/// matters.
void spanning_tree(Findings& findings) {
  std::map<std::pair<MacAddress, std::uint16_t>, std::vector<PortId>> segments;
  for (const DeviceId id : findings.devices.ids()) {
    for (PortIndex index = 0; index < findings.devices[id].ports.size(); ++index) {
      const Port& port = findings.port({id, index});
      if (port.up && port.designated_bridge != no_mac && (port.designated_port & 0xfff) != 0 &&
          !port.aggregate) {
        segments[{port.designated_bridge, port.designated_port}].push_back({id, index});
      }
    }
  }
  const auto owners = findings.mac_owners();
  for (auto& [designated, ports] : segments) {
    const std::optional<DeviceId> owner = owners.find(designated.first);
    const bool polled = owner && findings.devices[*owner].is_bridge();
    std::set<DeviceId> forwarding;
    bool sound = true;
    for (PortId& at : ports) {
      if (!polled) findings.port(at).faces_unpolled_switch = true;
      if (findings.port(at).tree != Port::Tree::Forwarding) continue;
      sound = sound && forwarding.insert(at.device).second;
      if (at.device == owner) std::swap(at, ports.front());
    }
    if (polled && !forwarding.contains(*owner)) {
      const auto port = port_with_stp_id(findings.devices[*owner], designated.second);
      if (port && findings.port({*owner, *port}).tree == Port::Tree::Unknown)
        ports.insert(ports.begin(), {*owner, *port});
    }
    for (std::size_t i = 1; sound && i < ports.size(); ++i) {
      const bool blocked = findings.port(ports[i]).tree == Port::Tree::Blocked;
      findings.link(
          findings.cabled_port(ports[0]), findings.cabled_port(ports[i]),
          fmt::format("{}{} has the designated bridge {} port {:#06x}", findings.name(ports[i]),
                      blocked ? " is blocked and" : "", to_string(designated.first), designated.second));
    }
  }
}

void aggregates_once(Findings& findings) {
  std::multimap<std::pair<PortId, DeviceId>, Claim*> member_links;
  for (Claim& claim : findings.claims) {
    for (const auto& [near, far] : {std::pair(claim.a, claim.b), std::pair(claim.b, claim.a)}) {
      const PortId aggregate = findings.logical(near);
      if (aggregate != near) member_links.emplace(std::pair(aggregate, far.device), &claim);
    }
  }
  for (Claim& claim : findings.claims) {
    for (const auto& key : {std::pair(claim.a, claim.b.device), std::pair(claim.b, claim.a.device)}) {
      if (claim.withdrawn) continue;
      for (auto [at, end] = member_links.equal_range(key); at != end; ++at) {
        if (at->second == &claim) continue;  // an aggregate that hears its own member
        at->second->evidence.insert(at->second->evidence.end(), claim.evidence.begin(), claim.evidence.end());
        claim.withdrawn = true;
      }
    }
  }
}

}  // namespace weft::eth::rules
