// Rules that make links of what forwarding tables say.
#include <algorithm>

#include "discovery/ethernet/forwarding_verdict.hpp"
#include "discovery/ethernet/rule.hpp"

namespace weft::eth::rules {

namespace {

using Branch = ForwardingVerdict::Branch;

class Linker {
 public:
  explicit Linker(Findings& findings)
      : findings_(findings), verdict_(forwarding_verdict(findings)), owners_(findings.mac_owners()) {
    for (const Device& device : findings.devices) arp_.insert(device.arp.begin(), device.arp.end());
  }

  const std::vector<Branch>& branches() const { return verdict_.branches; }

  /// How many devices the branch holds.
  std::size_t size(const Branch& branch) const {
    std::set<DeviceId> known;
    std::size_t unknown = 0;
    for (const MacAddress mac : branch.stations) {
      if (const auto owner = owners_.find(mac)) {
        known.insert(*owner);
      } else {
        ++unknown;
      }
    }
    return branch.switches.size() + known.size() + unknown;
  }

  void link_switches(const Branch& branch) {
    for (const PortId other : branch.switches) {
      if (faces_unpolled_switch(branch.at) || faces_unpolled_switch(other)) continue;
      findings_.link_bridged(branch.at, other,
                             fmt::format("{} and {} face each other, and no other switch fits between",
                                         findings_.name(branch.at), findings_.name(other)));
    }
  }

  /// BMCs and guests come last, so that their hosts are linked already.
  void link_stations(const Branch& branch) {
    if (hides_members_towards_switch(branch)) findings_.port(branch.at).faces_unpolled_switch = true;
    if (!branch.stations.empty() && lies_inside_a_cable(branch)) {
      for (const MacAddress mac : branch.stations)
        findings_.unplaced[mac] =
            fmt::format("seems to lie inside the cable on {}", findings_.name(branch.at));
      return;
    }
    for (const bool passengers : {false, true}) {
      for (const MacAddress mac : branch.stations) {
        const auto owner = owners_.find(mac);
        const auto port = owner ? findings_.devices[*owner].port_with_mac(mac) : std::nullopt;
        if ((port && findings_.port({*owner, *port}).passenger) == passengers) link_station(branch, mac);
      }
    }
  }

 private:
  bool faces_unpolled_switch(PortId at) const {
    return std::ranges::any_of(findings_.halves_of(at),
                               [&](PortId half) { return findings_.port(half).faces_unpolled_switch; });
  }

  /// An aggregate without listed members has learned a switch that is heard on a port which bridges nothing.
  bool hides_members_towards_switch(const Branch& branch) const {
    const Device& device = findings_.devices[branch.at.device];
    if (!findings_.port(branch.at).bundle || !device.members(branch.at.port).empty()) return false;
    return std::ranges::any_of(device.neighbours, [&](const Neighbour& row) {
      const auto is_its = [&](MacAddress mac) { return owners_.find(mac) == row.device; };
      return row.is_switch && row.device && row.local_port &&
             !findings_.port(findings_.logical({branch.at.device, *row.local_port})).is_seen_to_bridge() &&
             std::ranges::any_of(branch.stations, is_its);
    });
  }

  /// Unmanaged switches seldom pass LLDP on. A station between two switches that hear each other has more
  /// likely moved between the two walks.
  bool lies_inside_a_cable(const Branch& branch) const {
    const auto is_far_switch = [&](const Neighbour& row) {
      return row.protocol == Neighbour::Protocol::Lldp && row.local_port && row.device &&
             findings_.devices[*row.device].is_bridge() &&
             findings_.logical({branch.at.device, *row.local_port}) == branch.at &&
             findings_.segment_of({branch.at.device, *row.local_port}).size() == 2 && row.port &&
             findings_.port(findings_.logical({*row.device, *row.port})).bridged;
    };
    return std::ranges::any_of(findings_.devices[branch.at.device].neighbours, is_far_switch);
  }

  /// The port that has the address. Behind an aggregate that is a bond, whose address does not tell the
  /// member.
  PortId station_port(MacAddress mac, bool bonded) {
    const auto owner = owners_.find(mac);
    const Port unknown{.name = std::string(no_port_name), .mac = mac};
    if (!owner) return {findings_.devices.add({.name = station_name(mac), .ports = {unknown}}), 0};
    Device& device = findings_.devices[*owner];
    const auto own = device.port_with_mac(mac);
    if (own && (!bonded || device.ports[*own].passenger)) return {*owner, *own};
    const auto bond = device.only_port([&](const Port& port) { return port.bundle && port.mac == mac; });
    return {*owner, bond ? *bond : device.add_port(unknown)};
  }

  /// A link that the station already has here. On a plain port, an interface's own address must be that
  /// link's.
  std::optional<std::pair<PortId, PortId>> known_link(PortId at, MacAddress mac) const {
    const auto owner = owners_.find(mac);
    if (!owner) return std::nullopt;
    const auto own = findings_.devices[*owner].port_with_mac(mac);
    if (own && !findings_.port({*owner, *own}).passenger && !findings_.port(at).bundle) return std::nullopt;
    return findings_.link_towards(at, *owner);
  }

  /// A neighbour on this port may have announced no MAC address, but the IP address that goes with this one.
  void recognise_by_arp(PortId at, MacAddress mac) {
    if (owners_.is_claimed(mac)) return;
    for (const Neighbour& row : findings_.devices[at.device].neighbours) {
      const auto is_its = [&](Ipv4Address ip) { return arp_.contains({mac, ip}); };
      if (!row.device || !row.local_port || findings_.logical({at.device, *row.local_port}) != at ||
          std::ranges::none_of(row.addresses, is_its))
        continue;
      findings_.devices[*row.device].other_macs.push_back(mac);
      return owners_.add(mac, *row.device);
    }
  }

  void link_station(const Branch& branch, MacAddress mac) {
    const Port& port = findings_.port(branch.at);
    if (faces_unpolled_switch(branch.at) || port.unnamed || port.ignored) {
      const std::string_view why = port.ignored   ? "is ignored"
                                   : port.unnamed ? "no table ties to an interface"
                                                  : "leads to a switch that was not polled";
      findings_.unplaced[mac] = fmt::format("is behind {}, which {}", findings_.name(branch.at), why);
      return;
    }
    recognise_by_arp(branch.at, mac);
    const std::vector<PortId> halves = findings_.halves_of(branch.at);
    const bool announced =
        std::ranges::any_of(halves, [&](PortId half) { return known_link(half, mac).has_value(); });
    std::optional<PortId> station;
    for (const PortId half : halves) {
      auto ends = known_link(half, mac);
      if (!ends && (announced || station) && findings_.is_linked(half)) continue;
      if (!ends && !station) station = station_port(mac, findings_.port(branch.at).bundle);
      if (!ends) ends = {findings_.cabled_port(half), *station};
      Claim* link = findings_.link(
          ends->first, ends->second,
          fmt::format("{} has learned {}, and no switch fits between", findings_.name(half), to_string(mac)));
      if (link == nullptr || (link->a != ends->first && link->b != ends->first)) continue;
      for (const Sighting& row : findings_.devices[half.device].sightings_of(mac)) {
        if (row.vlan != 0 && row.port == half.port) link->vlans.push_back(row.vlan);
      }
    }
  }

  Findings& findings_;
  const ForwardingVerdict& verdict_;
  UniqueIndex<MacAddress> owners_;
  std::set<std::pair<MacAddress, Ipv4Address>> arp_;
};

}  // namespace

void roaming_addresses(Findings& findings) {
  std::set<MacAddress> roaming;
  const auto owners = findings.mac_owners();
  for (const DeviceId id : findings.devices.ids()) {
    const std::vector<Sighting>& rows = findings.devices[id].sightings;
    for (std::size_t i = 1; i < rows.size(); ++i) {
      if (rows[i].mac != rows[i - 1].mac || rows[i].port == rows[i - 1].port) continue;
      // The trees of two VLANs may well lead to one switch by two ports.
      const auto owner = owners.find(rows[i].mac);
      if (findings.devices[id].per_vlan_trees && rows[i].vlan != rows[i - 1].vlan && owner &&
          findings.devices[*owner].is_bridge())
        continue;
      if (!roaming.insert(rows[i].mac).second) continue;
      findings.unplaced[rows[i].mac] = fmt::format(
          "is on both {} and {}", findings.name({id, *rows[i - 1].port}), findings.name({id, *rows[i].port}));
    }
  }
  for (Device& device : findings.devices) {
    std::erase_if(device.sightings, [&](const Sighting& sighting) { return roaming.contains(sighting.mac); });
  }
}

void forwarding_tables(Findings& findings) {
  Linker linker(findings);
  for (const Branch& branch : linker.branches()) {
    if (branch.switches.size() == 1) linker.link_switches(branch);
  }
}

void host_placement(Findings& findings) {
  Linker linker(findings);
  for (const Branch& branch : linker.branches()) {
    if (linker.size(branch) == 1) linker.link_stations(branch);
  }
}

void hidden_switches(Findings& findings) {
  Linker linker(findings);
  for (const Branch& branch : linker.branches()) {
    if (branch.switches.size() > 1) linker.link_switches(branch);
    if (linker.size(branch) > 1) linker.link_stations(branch);
  }
}

}  // namespace weft::eth::rules
