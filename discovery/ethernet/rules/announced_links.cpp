// Rules that make links of what LLDP, CDP and MikroTik's table say.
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

}  // namespace

/// The columns of a walk are read at different times, so a port that is down does not disprove a neighbour
/// that is known in no other way. Such a link stays, marked as down.
void stale_neighbours(Findings& findings) {
  const auto identity = [](const Neighbour& row) {
    const bool by_mac =
        port_mac(row.port_id) != no_mac && !row.is_switch;  // as an adapter and its host both give
    return std::tuple(by_mac ? "" : row.chassis.bytes, by_mac ? "" : row.name, row.port_id.bytes);
  };
  std::set<std::tuple<std::string, std::string, std::string>> alive;
  for (const Device& device : findings.devices) {
    for (const Neighbour& row : device.neighbours) {
      if (row.local_port && !device.ports[*row.local_port].up) continue;
      alive.insert(identity(row));
      if (chassis_mac(row.chassis) != no_mac) alive.emplace("", "", row.chassis.bytes);
    }
  }
  for (const DeviceId id : findings.devices.ids()) {
    std::map<std::tuple<std::string, std::string, std::string>, unsigned> copies;
    for (const Neighbour& row : findings.devices[id].neighbours)
      copies[identity(row)] += findings.devices[id].has_if_mib ? 0 : 1;
    std::erase_if(findings.devices[id].neighbours, [&](const Neighbour& row) {
      if (row.local_port && copies[identity(row)] > 1) {
        findings.doubts.emplace(
            PortId{id, *row.local_port},
            fmt::format("lists '{}', as another port does, and no table tells which is up",
                        readable(row.name)));
        return true;
      }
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

}  // namespace weft::eth::rules
