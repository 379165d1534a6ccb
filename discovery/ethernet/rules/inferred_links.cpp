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
      : findings_(findings), verdict_(forwarding_verdict(findings)), owners_(findings.mac_owners()) {}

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
      if (findings_.port(branch.at).faces_unpolled_switch || findings_.port(other).faces_unpolled_switch)
        continue;
      findings_.link(findings_.cabled_port(branch.at), findings_.cabled_port(other),
                     fmt::format("{} and {} face each other, and no other switch fits between",
                                 findings_.name(branch.at), findings_.name(other)));
    }
  }

  /// BMCs and guests come last, so that their hosts are linked already.
  void link_stations(const Branch& branch) {
    for (const bool passengers : {false, true}) {
      for (const MacAddress mac : branch.stations) {
        const auto owner = owners_.find(mac);
        const auto port = owner ? findings_.devices[*owner].port_with_mac(mac) : std::nullopt;
        if ((port && findings_.port({*owner, *port}).passenger) == passengers) link_station(branch, mac);
      }
    }
  }

 private:
  /// The port that has the address or, failing one, a port of its owner that is already on this segment.
  PortId station_port(PortId at, MacAddress mac) {
    const auto owner = owners_.find(mac);
    const Port unknown{.name = std::string(no_port_name), .mac = mac};
    if (!owner) return {findings_.devices.add({.name = station_name(mac), .ports = {unknown}}), 0};
    const auto own = findings_.devices[*owner].port_with_mac(mac);
    if (own && !findings_.port({*owner, *own}).passenger) return {*owner, *own};
    std::vector<PortIndex> members = findings_.devices[at.device].members(at.port);
    members.push_back(at.port);
    for (const PortIndex member : members) {
      for (const PortId other : findings_.segment_of({at.device, member})) {
        if (other.device == *owner) return other;
      }
    }
    return {*owner, own ? *own : findings_.devices[*owner].add_port(unknown)};
  }

  void link_station(const Branch& branch, MacAddress mac) {
    const Port& port = findings_.port(branch.at);
    if (port.faces_unpolled_switch || port.unnamed || port.ignored) {
      const std::string_view why = port.ignored   ? "is ignored"
                                   : port.unnamed ? "no table ties to an interface"
                                                  : "leads to a switch that was not polled";
      findings_.unplaced[mac] = fmt::format("is behind {}, which {}", findings_.name(branch.at), why);
      return;
    }
    const PortId at = findings_.cabled_port(branch.at);
    const PortId station = station_port(at, mac);
    Claim* link = findings_.link(
        at, station,
        fmt::format("{} has learned {}, and {}", findings_.name(branch.at), to_string(mac),
                    branch.by_edge_port ? "is the only edge port that has" : "no switch fits between"));
    const std::vector<Sighting>& rows = findings_.devices[at.device].sightings;
    auto row = std::ranges::lower_bound(rows, mac, {}, &Sighting::mac);
    for (; link != nullptr && row != rows.end() && row->mac == mac; ++row) {
      if (row->vlan != 0 && (link->a == at || link->b == at)) link->vlans.push_back(row->vlan);
    }
  }

  Findings& findings_;
  const ForwardingVerdict& verdict_;
  UniqueIndex<MacAddress> owners_;
};

}  // namespace

void roaming_addresses(Findings& findings) {
  std::set<MacAddress> roaming;
  for (const DeviceId id : findings.devices.ids()) {
    const std::vector<Sighting>& rows = findings.devices[id].sightings;
    for (std::size_t i = 1; i < rows.size(); ++i) {
      if (rows[i].mac != rows[i - 1].mac || rows[i].port == rows[i - 1].port ||
          !roaming.insert(rows[i].mac).second)
        continue;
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
