#include "topologies/ethernet/management.hpp"

#include <unordered_map>
#include <unordered_set>

#include "support/error.hpp"
#include "topologies/machines.hpp"

namespace weft::eth {
namespace {

constexpr VlanId host_vlan{10};
constexpr VlanId bmc_vlan{20};
constexpr unsigned access_per_distribution = 8;
constexpr unsigned uplink_cables = 2;  // from access to distribution, as one aggregate
constexpr unsigned core_switches = 2;  // each reaches every distribution switch, so spanning tree blocks one
constexpr unsigned agent_every = 64;   // one host in so many runs an agent and LLDP
constexpr unsigned max_networks = 8;
constexpr unsigned max_fan_out = 1000;

enum class Subnet : std::uint8_t { Switches = 1, Hosts = 2, Bmcs = 3 };

/// The first network's switches start at 10.1.0.1 and its hosts at 10.2.0.1. Each further network adds 10.
Ipv4Address ip_address(unsigned network, Subnet subnet, std::size_t number) {
  const auto low = static_cast<std::uint32_t>(number / 250 << 8 | (number % 250 + 1));
  return Ipv4Address{(10U << 24) + ((10 * network + raw(subnet)) << 16) + low};
}

/// Locally administered, so no real device has it.
MacAddress mac_address(EthernetDeviceId device, std::size_t slot) {
  return MacAddress{0x0200'0000'0000 | (std::uint64_t{raw(device)} + 1) << 12 | slot};
}

class ManagementBuilder {
 public:
  ManagementBuilder(const ManagementLayout& layout, std::vector<Machine> hosts) : layout_(layout) {
    for (Machine& machine : hosts) add_host(std::move(machine));
    for (const EthernetDevice& host : result_.devices) names_.insert(host.name);
    const IdRange<EthernetDeviceId> host_ids = result_.devices.ids();
    for (; network_ < layout.networks; ++network_) {
      switches_ = 0;
      add_core(add_distribution(add_access(add_chassis(host_ids))));
    }
  }

  EthernetNetwork finish() && { return std::move(result_); }

 private:
  using Devices = std::vector<EthernetDeviceId>;

  void add_host(Machine machine) {
    const std::size_t number = result_.devices.size();
    const auto id = static_cast<EthernetDeviceId>(number);
    const bool agent = number % agent_every == 0;
    EthernetDevice host{.name = std::move(machine.name),
                        .has_agent = agent,
                        .runs_lldp = agent,
                        .adapters = std::move(machine.adapters)};
    for (unsigned network = 0; network < layout_.networks; ++network) {
      host.ports.push_back({.name = fmt::format("eth{}", network),
                            .mac = mac_address(id, network + 1),
                            .ip = ip_address(network, Subnet::Hosts, number)});
    }
    host.bmc = {mac_address(id, 0xb0), ip_address(0, Subnet::Bmcs, number), bmc_vlan};
    result_.devices.add(std::move(host));
  }

  EthernetDeviceId add_switch(EthernetDeviceKind kind, std::string_view role, std::size_t number) {
    const std::string prefix = layout_.networks > 1 ? fmt::format("eth{}", network_ + 1) : "eth";
    EthernetDevice device{.kind = kind, .name = fmt::format("{}-{}{:03}", prefix, role, number + 1)};
    while (!names_.insert(device.name).second) device.name += "-sw";
    if (device.is_managed_switch()) {
      device.has_agent = device.runs_lldp = true;
      device.bridge_mac = mac_address(static_cast<EthernetDeviceId>(result_.devices.size()), 0);
      device.management_ip = ip_address(network_, Subnet::Switches, switches_++);
    }
    return result_.devices.add(std::move(device));
  }

  /// A host's port in the current network, or a new port of a switch.
  EthernetPortRef plug(EthernetDeviceId id, EthernetPort settings = {}) {
    EthernetDevice& device = result_.devices[id];
    if (device.is_host()) return {id, network_};
    const auto position = static_cast<std::uint32_t>(device.ports.size());
    settings.name = fmt::format(fmt::runtime(device.is_managed_switch() ? "Eth1/{}" : "{}"), position + 1);
    if (device.is_managed_switch()) settings.mac = mac_address(id, position + 1);
    device.ports.push_back(std::move(settings));
    return {id, position};
  }

  void add_trunk(EthernetDeviceId a, EthernetDeviceId b, unsigned cables) {
    const auto settings = [&](EthernetDeviceId id) {
      EthernetPort port{.megabits = 10000, .tagged_vlans = {host_vlan, bmc_vlan}};
      if (cables > 1) port.aggregate = ++aggregates_[id];
      return port;
    };
    const EthernetPort at_a = settings(a);
    const EthernetPort at_b = settings(b);
    for (unsigned i = 0; i < cables; ++i) result_.links.push_back({plug(a, at_a), plug(b, at_b)});
  }

  Devices add_chassis(IdRange<EthernetDeviceId> hosts) {
    Devices tops;
    for (const EthernetDeviceId host : hosts) {
      if (layout_.hosts_per_chassis == 0) {
        tops.push_back(host);
        continue;
      }
      if (raw(host) % layout_.hosts_per_chassis == 0) {
        tops.push_back(add_switch(EthernetDeviceKind::UnmanagedSwitch, "chassis", tops.size()));
      }
      result_.links.push_back({plug(tops.back()), plug(host)});
    }
    return tops;
  }

  Devices add_access(const Devices& below) {
    EthernetPort edge{.untagged_vlan = host_vlan};
    if (network_ == 0) edge.tagged_vlans = {bmc_vlan};
    Devices access;
    for (std::size_t i = 0; i < below.size(); ++i) {
      if (i % layout_.access_ports == 0) {
        access.push_back(add_switch(EthernetDeviceKind::ManagedSwitch, "access", access.size()));
      }
      result_.links.push_back({plug(access.back(), edge), plug(below[i])});
    }
    return access;
  }

  /// One access switch needs nothing above it.
  Devices add_distribution(const Devices& access) {
    if (access.size() == 1) return access;
    Devices distribution;
    for (std::size_t i = 0; i < access.size(); ++i) {
      if (i % access_per_distribution == 0) {
        distribution.push_back(add_switch(EthernetDeviceKind::ManagedSwitch, "dist", distribution.size()));
      }
      add_trunk(distribution.back(), access[i], uplink_cables);
    }
    return distribution;
  }

  void add_core(const Devices& distribution) {
    Devices cores;
    for (unsigned i = 0; distribution.size() > 1 && i < core_switches; ++i) {
      cores.push_back(add_switch(EthernetDeviceKind::ManagedSwitch, "core", i));
      result_.devices[cores.back()].bridge_priority = 8192;
      for (const EthernetDeviceId below : distribution) add_trunk(cores.back(), below, 1);
      if (i > 0) add_trunk(cores.front(), cores.back(), uplink_cables);
    }
    EthernetDevice& root = result_.devices[cores.empty() ? distribution.front() : cores.front()];
    root.bridge_priority = 4096;
    root.gateway = true;
  }

  ManagementLayout layout_;
  EthernetNetwork result_;
  std::unordered_set<std::string> names_;
  std::unordered_map<EthernetDeviceId, std::uint16_t> aggregates_;
  unsigned network_ = 0;
  std::size_t switches_ = 0;
};

void check_range(std::string_view name, unsigned value, unsigned least, unsigned most) {
  if (value < least || value > most) {
    throw InputError(
        fmt::format("management network: {} is {}; it must be {} to {}", name, value, least, most));
  }
}

}  // namespace

EthernetNetwork generate_management_network(const FabricDraft& draft, const ManagementLayout& layout) {
  check_range("hosts_per_chassis", layout.hosts_per_chassis, 0, max_fan_out);
  check_range("access_ports", layout.access_ports, 1, max_fan_out);
  check_range("networks", layout.networks, 1, max_networks);
  std::vector<Machine> hosts = machines(draft);
  if (hosts.empty()) return {};
  return ManagementBuilder(layout, std::move(hosts)).finish();
}

}  // namespace weft::eth
