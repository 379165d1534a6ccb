// Rules that pair the members of aggregates, and count each of their cables once.
#include <algorithm>

#include "discovery/ethernet/rule.hpp"
#include "support/whole_number.hpp"

namespace weft::eth::rules {

namespace {

std::vector<PortId> members_up(const Findings& findings, PortId aggregate) {
  std::vector<PortId> members;
  for (const PortId half : findings.halves_of(aggregate)) {
    for (const PortIndex member : findings.devices[half.device].members(half.port)) {
      if (findings.port({half.device, member}).up) members.push_back({half.device, member});
    }
  }
  return members;
}

/// The ways in which devices number their LACP ports: by ifIndex, by bridge port, and by the end of the name.
std::vector<Numbering> lacp_numberings(const Device& device, const std::vector<PortId>& members) {
  std::vector<Numbering> numberings(3);
  for (const PortId member : members) {
    const Port& port = device.ports[member.port];
    numberings[0][port.if_index] = member.port;
    for (const auto& [number, index] : device.by_bridge_port) {
      if (index == member.port) numberings[1][number] = index;
    }
    const auto last = whole_number<std::int64_t>(
        std::string_view(port.name).substr(port.name.find_last_not_of("0123456789") + 1));
    if (last) numberings[2][*last] = member.port;
  }
  return numberings;
}

/// For each near member, the far one that its LACP partner port can only mean. The numbers 1 to n tell
/// nothing, as Linux and Junos give them out in the order in which the members joined.
std::optional<std::vector<PortIndex>> partners_by_number(const Findings& findings,
                                                         const std::vector<PortId>& near,
                                                         const std::vector<PortId>& far) {
  const auto is_low = [&](PortId member) {
    return findings.port(member).lacp_partner_port <= std::ssize(near);
  };
  if (std::ranges::all_of(near, is_low)) return std::nullopt;
  std::set<std::vector<PortIndex>> readings;
  for (const Numbering& numbering : lacp_numberings(findings.devices[far.front().device], far)) {
    std::vector<PortIndex> reading;
    for (const PortId member : near) {
      if (const auto port = find_port(numbering, findings.port(member).lacp_partner_port))
        reading.push_back(*port);
    }
    if (std::set(reading.begin(), reading.end()).size() == far.size()) readings.insert(reading);
  }
  return readings.size() == 1 ? std::optional(*readings.begin()) : std::nullopt;
}

void withdraw_for(Claim& aggregate, Claim& member) {
  member.evidence.insert(member.evidence.end(), aggregate.evidence.begin(), aggregate.evidence.end());
  aggregate.withdrawn = true;
}

}  // namespace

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

/// Only one end has the LAG MIB. Its partner port numbers are trusted if they are exactly those of the other
/// end's members.
void one_sided_lacp(Findings& findings) {
  const auto owners = findings.mac_owners();
  std::set<std::pair<PortId, PortId>> facing;
  for (const Claim& claim : findings.claims) {
    facing.emplace(findings.logical(claim.a), findings.logical(claim.b));
    facing.emplace(findings.logical(claim.b), findings.logical(claim.a));
  }
  for (const auto& ends : facing) {
    const PortId there = ends.second;
    if (!findings.port(ends.first).bundle || !findings.port(there).bundle ||
        findings.mlag_halves.contains(there))
      continue;
    const std::vector<PortId> near = members_up(findings, ends.first);
    const std::vector<PortId> far = members_up(findings, there);
    const auto names_far = [&](PortId at) {
      return owners.find(findings.port(at).lacp_partner_system) == there.device;
    };
    const auto is_silent = [&](PortId at) {
      return findings.port(at).lacp_port < 0 && findings.segment_of(at).empty();
    };
    if (near.size() < 2 || near.size() != far.size() || !std::ranges::all_of(near, names_far) ||
        !std::ranges::all_of(far, is_silent))
      continue;
    const auto partners = partners_by_number(findings, near, far);
    for (std::size_t i = 0; partners && i < near.size(); ++i) {
      findings.link(
          near[i], {there.device, (*partners)[i]},
          fmt::format("{} has the partner port {}, and the partner ports are just the members of {}",
                      findings.name(near[i]), findings.port(near[i]).lacp_partner_port,
                      findings.name(there)));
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
        withdraw_for(claim, *at->second);
      }
    }
  }
}

/// A port that has a link, but neither bridges nor routes, can only be a member of an aggregate.
void unlisted_members(Findings& findings) {
  std::multimap<std::pair<DeviceId, DeviceId>, Claim*> member_links;
  for (Claim& claim : findings.claims) {
    for (const auto& [near, far] : {std::pair(claim.a, claim.b), std::pair(claim.b, claim.a)}) {
      const Port& top = findings.port(findings.logical(near));
      if (!claim.withdrawn && findings.port(near).takes_cable() && !top.bundle && !top.routed &&
          !top.is_seen_to_bridge())
        member_links.emplace(std::pair(near.device, findings.first_of_pair(far.device)), &claim);
    }
  }
  for (Claim& claim : findings.claims) {
    for (const auto& [near, far] : {std::pair(claim.a, claim.b), std::pair(claim.b, claim.a)}) {
      if (claim.withdrawn || !findings.port(near).bundle || findings.port(near).physical ||
          !findings.devices[near.device].members(near.port).empty())
        continue;
      for (auto [at, end] = member_links.equal_range({near.device, findings.first_of_pair(far.device)});
           at != end; ++at) {
        if (at->second != &claim && !at->second->withdrawn) withdraw_for(claim, *at->second);
      }
    }
  }
}

}  // namespace weft::eth::rules
