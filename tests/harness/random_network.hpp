// Random Ethernet networks and quirks for property tests.
#pragma once

#include "harness/ethernet/discovery_run.hpp"
#include "sim/snmp/quirk.hpp"
#include "support/random.hpp"

namespace weft::test {

/// A random tree of managed switches, stacks, MLAG pairs and unmanaged switches, some of whose links are
/// routed. Then links that make loops, routers, and hosts with plain or bonded ports.
class RandomNetwork {
 public:
  explicit RandomNetwork(std::mt19937_64& random) : random_(random) {
    network.per_vlan_trees = one_in(3);
    const bool routed = one_in(3);
    for (std::size_t count = 2 + below(9); systems_.size() < count;) {
      const System added = add_system(!systems_.empty() && one_in(4));
      if (!systems_.empty()) connect(any_system(), added, routed && one_in(3));
      systems_.push_back(added);
    }
    for (std::size_t loops = below(4); loops > 0; --loops) {
      const System from = any_system();
      if (is_managed(from)) connect(from, any_system(), routed && one_in(2));
    }
    for (std::size_t routers = routed ? below(3) : 0; routers > 0; --routers) {
      const System router{add(EthernetDeviceKind::Router)};
      for (std::size_t links = 1 + below(3); links > 0; --links) connect(any_system(), router, one_in(2));
    }
    for (std::size_t hosts = 1 + below(30); hosts > 0; --hosts) add_host();
    network.devices.front().gateway = one_in(2);
    validate(network);
  }

  EthernetNetwork network;

 private:
  /// One device, or an MLAG pair.
  using System = std::vector<EthernetDeviceId>;

  std::size_t below(std::size_t bound) { return draw_below(random_, bound); }
  bool one_in(std::size_t cases) { return below(cases) == 0; }
  MacAddress next_mac() { return MacAddress{0x0200'0000'0000U + ++addresses_}; }
  Ipv4Address next_ip() { return Ipv4Address{0x0a010000 + ++addresses_}; }
  System any_system() { return systems_[below(systems_.size())]; }
  EthernetDeviceId any_of(const System& system) { return system[below(system.size())]; }
  bool is_managed(const System& system) const { return network.devices[system.front()].is_managed_switch(); }

  EthernetDeviceId add(EthernetDeviceKind kind) {
    EthernetDevice device{kind, fmt::format("d{}", network.devices.size())};
    device.has_agent = device.runs_lldp =
        device.is_managed_switch() || device.is_router() || (device.is_host() && one_in(4));
    if (device.is_host() && one_in(2)) device.bmc = {next_mac(), next_ip(), VlanId{20}};
    if (device.is_router()) device.management_ip = next_ip();
    if (device.is_managed_switch()) {
      device.bridge_mac = next_mac();
      device.management_ip = next_ip();
      device.bridge_priority = 4096 * below(8);
      if (network.per_vlan_trees) device.vlan_priorities[VlanId{10}] = 4096 * below(8);
    }
    return network.devices.add(device);
  }

  System add_system(bool unmanaged) {
    System system{add(unmanaged ? EthernetDeviceKind::UnmanagedSwitch : EthernetDeviceKind::ManagedSwitch)};
    if (!unmanaged && one_in(4)) {
      system.push_back(add(EthernetDeviceKind::ManagedSwitch));
      for (const EthernetDeviceId id : system)
        network.devices[id].mlag = fmt::format("pair{}", raw(system[0]));
      connect({system[0]}, {system[1]}, false);
    } else if (!unmanaged && one_in(4)) {
      const std::uint8_t units = units_[system[0]] = 2 + below(2);
      for (std::uint8_t unit = 1; unit < units; ++unit) {
        network.links.push_back(
            {plug(system[0], {.mode = PortMode::Stacking, .unit = unit}),
             plug(system[0], {.mode = PortMode::Stacking, .unit = static_cast<std::uint8_t>(unit + 1)})});
      }
    }
    return system;
  }

  void add_host() {
    const System host{add(EthernetDeviceKind::Host)};
    if (one_in(8)) {  // an active-backup bond
      const EthernetPort member{.aggregate = ++aggregates_};
      for (int cables = 0; cables < 2; ++cables)
        network.links.push_back({plug(any_of(any_system()), {}), plug(host[0], member)});
      return;
    }
    for (std::size_t ports = one_in(6) ? 2 : 1; ports > 0; --ports) connect(any_system(), host, false);
  }

  EthernetPortRef plug(EthernetDeviceId id, EthernetPort port) {
    EthernetDevice& device = network.devices[id];
    if (!device.is_managed_switch()) port = {.aggregate = port.aggregate};
    if (port.mode != PortMode::Stacking && units_.contains(id)) port.unit = 1 + below(units_[id]);
    const std::size_t number = device.ports.size() + 1;
    port.name = device.is_host() ? fmt::format("eth{}", number) : fmt::format("Eth{}/{}", port.unit, number);
    port.mac = next_mac();
    if (device.bridges(port)) {
      port.tagged_vlans = {VlanId{10}, VlanId{20}};
    } else if (!device.is_switch() || port.mode == PortMode::Routed) {
      port.ip = next_ip();
    }
    device.ports.push_back(port);
    return {id, static_cast<std::uint32_t>(number - 1)};
  }

  /// An aggregate reaches both switches of a pair, unless it is routed or is one of the few that are attached
  /// to one of them. Now and then a routed port faces a switched one.
  void connect(System a, System b, bool routed) {
    const bool can_bundle =
        a != b && is_managed(a) && network.devices[b[0]].kind != EthernetDeviceKind::UnmanagedSwitch;
    const bool bundle = can_bundle && one_in(a.size() + b.size() > 2 ? 1 + below(2) : 3);
    for (System* system : {&a, &b}) {
      if (!bundle || routed || one_in(6)) *system = {any_of(*system)};
    }
    EthernetPort near{.aggregate = bundle ? ++aggregates_ : std::uint16_t{0},
                      .mode = routed ? PortMode::Routed : PortMode::Switched};
    if (network.devices[b[0]].is_host() && one_in(2)) near.untagged_vlan = VlanId{10};
    EthernetPort far = near;
    if (one_in(8)) far.mode = PortMode::Switched;
    const std::size_t cables = bundle ? 1 + below(a.size() + b.size() > 2 ? 2 : 3) : 1;
    for (std::size_t i = 0; i < cables * a.size() * b.size(); ++i)
      network.links.push_back({plug(a[i % a.size()], near), plug(b[i / a.size() % b.size()], far)});
  }

  std::mt19937_64& random_;
  std::vector<System> systems_;
  std::map<EthernetDeviceId, std::uint8_t> units_;
  std::uint32_t addresses_ = 0;
  std::uint16_t aggregates_ = 0;
};

/// Any quirks, each on some of the devices, and aged-out entries.
inline eth::DiscoverySetup random_setup(std::mt19937_64& random) {
  eth::DiscoverySetup setup{.emulation = {random(), static_cast<unsigned>(draw_below(random, 12))},
                            .inventory = draw_below(random, 2) == 0};
  const auto share = [&] { return 0.1 * static_cast<double>(draw_below(random, 11)); };
  for (const snmp::Quirk& quirk : snmp::quirks()) {
    const bool hides_links = quirk.name == "lldp-off" || quirk.name == "no-spanning-tree-table";
    if (draw_below(random, hides_links ? 2 : 5) != 0) continue;
    setup.emulation.devices.push_back({.share = hides_links && draw_below(random, 2) == 0 ? 1 : share(),
                                       .quirks = {std::string(quirk.name)}});
  }
  setup.emulation.devices.push_back({.aged = 0.7 * share()});
  return setup;
}

}  // namespace weft::test
