#include "discovery/ethernet/findings.hpp"

#include <algorithm>

namespace weft::eth {

std::string station_name(MacAddress mac) { return fmt::format("mac:{:012x}", raw(mac)); }

std::string to_string(const End& end) {
  return end.port == no_port_name ? end.device : end.device + " " + end.port;
}

PortId Findings::cabled_port(PortId id) const {
  const std::vector<PortIndex> members = devices[id.device].members(id.port);
  if (members.size() != 1 || !segment_of(id).empty()) return id;
  return {id.device, members.front()};
}

std::vector<PortId> Findings::halves_of(PortId logical) const {
  const auto other = mlag_halves.find(logical);
  if (other == mlag_halves.end()) return {logical};
  return {logical, other->second};
}

std::vector<PortId> Findings::with_members(PortId logical) const {
  std::vector<PortId> ports;
  for (const PortIndex member : devices[logical.device].members(logical.port))
    ports.push_back({logical.device, member});
  ports.push_back(logical);
  return ports;
}

std::optional<std::pair<PortId, PortId>> Findings::link_towards(PortId logical, DeviceId far) const {
  for (const PortId near : with_members(logical)) {
    for (const PortId other : segment_of(near)) {
      if (other.device == far && other != near) return std::pair(near, other);
    }
  }
  return std::nullopt;
}

bool Findings::is_linked(PortId logical) const {
  return std::ranges::any_of(with_members(logical), [&](PortId at) { return membership_.contains(at); });
}

void Findings::link_bridged(PortId a, PortId b, const std::string& detail) {
  if (!mlag_halves.contains(a)) std::swap(a, b);
  if (!mlag_halves.contains(a)) return static_cast<void>(link(cabled_port(b), cabled_port(a), detail));
  for (const PortId half : halves_of(a)) {
    bool known = false;
    for (const PortId far : halves_of(b)) {
      const auto cable = link_towards(half, far.device);
      if (!cable || logical(cable->second) != far) continue;
      link(cable->first, cable->second, detail);
      known = true;
    }
    if (known) continue;
    if (mlag_halves.contains(b)) {
      doubts.emplace(half, fmt::format("leads to {} or its MLAG peer, and nothing tells which", name(b)));
    } else if (half == a || !is_linked(half)) {
      link(cabled_port(half), b, detail);
    }
  }
}

void Findings::name_devices() {
  std::map<std::string_view, unsigned> uses;
  for (const Device& device : devices) ++uses[device.system_name];
  for (Device& device : devices) {
    if (!device.polled()) continue;
    device.name = device.system_name.empty() || uses[device.system_name] > 1 ? device.sources.front()
                                                                             : device.system_name;
  }
}

std::optional<PortId> Findings::find(const NamedPort& named) const {
  for (const DeviceId id : devices.ids()) {
    if (devices[id].name != named.device) continue;
    if (const auto found = devices[id].port_named(named.port)) return PortId{id, *found};
  }
  return std::nullopt;
}

std::span<const PortId> Findings::segment_of(PortId port) const {
  const auto found = membership_.find(port);
  if (found == membership_.end()) return {};
  return groups_[found->second.group].members;
}

std::optional<std::string> Findings::objection(PortId a, PortId b) const {
  if (forbidden.contains({a, b}) || forbidden.contains({b, a})) return "the rules file forbids that link";
  const auto at_a = membership_.find(a);
  const auto at_b = membership_.find(b);
  const bool both = at_a != membership_.end() && at_b != membership_.end();
  if (both && at_a->second.group == at_b->second.group) return std::nullopt;
  for (const auto& at : {at_a, at_b}) {
    if (at == membership_.end()) continue;
    const Group& group = groups_[at->second.group];
    const Claim& claim = claims[at->second.claim];
    if (group.exclusive || (both && group.rule != rule)) {
      return fmt::format("{} has linked {} to {}", claim.evidence.front().rule, name(claim.a), name(claim.b));
    }
  }
  return std::nullopt;
}

Claim* Findings::link(PortId a, PortId b, std::string detail, bool exclusive) {
  if (a == b || port(a).ignored || port(b).ignored) return nullptr;
  if (port(a).unnamed || port(b).unnamed) {
    for (const auto& [near, far] : {std::pair(a, b), std::pair(b, a)}) {
      doubts.emplace(
          near, fmt::format("leads to {}, but no table ties that bridge port to an interface", name(far)));
    }
    return nullptr;
  }
  if (const auto reason = objection(a, b)) {
    conflicts.emplace_back(
        a, fmt::format("{} would link it to {} ({}), but {}", rule, name(b), detail, *reason));
    return nullptr;
  }
  for (const PortId end : {a, b}) {
    if (membership_.emplace(end, Membership{groups_.size(), claims.size()}).second)
      groups_.push_back({{end}, rule, exclusive});
  }
  std::size_t into = membership_[a].group;
  std::size_t from = membership_[b].group;
  if (into == from) {
    Claim& claim = claims[std::max(membership_[a].claim, membership_[b].claim)];
    Evidence evidence{rule, std::move(detail)};
    if (std::ranges::count(claim.evidence, evidence) == 0) claim.evidence.push_back(std::move(evidence));
    return &claim;
  }
  if (groups_[into].members.size() < groups_[from].members.size()) std::swap(into, from);
  for (const PortId member : groups_[from].members) {
    membership_[member].group = into;
    groups_[into].members.push_back(member);
  }
  groups_[from] = {};
  return &claims.emplace_back(Claim{a, b, {{rule, std::move(detail)}}});
}

UniqueIndex<MacAddress> Findings::mac_owners() const {
  UniqueIndex<MacAddress> owners;
  for (const DeviceId id : devices.ids()) {
    const auto claim = [&](MacAddress mac) {
      if (mac != no_mac) owners.add(mac, id);
    };
    claim(devices[id].bridge_mac);
    claim(chassis_mac(devices[id].chassis));
    for (const MacAddress mac : devices[id].other_macs) claim(mac);
    for (const Port& own : devices[id].ports) claim(own.mac);
  }
  return owners;
}

}  // namespace weft::eth
