// The Ethernet management network beside an InfiniBand fabric: what is cabled and configured.
// What follows from that (spanning tree, learned addresses, interface numbers) is the emulator's to compute.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/ids.hpp"
#include "topologies/identifiers.hpp"

namespace weft {

enum class EthernetDeviceId : std::uint32_t {};
enum class MacAddress : std::uint64_t {};
enum class Ipv4Address : std::uint32_t {};
enum class VlanId : std::uint16_t {};

constexpr MacAddress no_mac{0};
constexpr Ipv4Address no_ip{0};
constexpr VlanId default_vlan{1};
constexpr unsigned max_vlan = 4094;
constexpr unsigned max_ethernet_ports = 2000;
constexpr std::uint16_t default_bridge_priority = 32768;

/// An unmanaged switch has no address, sends nothing of its own, and passes VLAN tags and BPDUs through.
enum class EthernetDeviceKind : std::uint8_t { ManagedSwitch, UnmanagedSwitch, Host, Router };

/// What a managed switch's port does. A routed port, and one that joins two units of a stack, is outside the
/// bridge.
enum class PortMode : std::uint8_t { Switched, Routed, Stacking };

struct EthernetPort {
  std::string name;
  MacAddress mac = no_mac;
  Ipv4Address ip = no_ip;  // on a host's, a router's or a routed port
  std::uint32_t megabits = 1000;
  VlanId untagged_vlan = default_vlan;  // on a managed switch's ports only, as are the next two
  std::vector<VlanId> tagged_vlans;
  std::uint16_t aggregate = 0;  // ports of one device or MLAG pair with the same number above 0 are bundled
  PortMode mode = PortMode::Switched;
  std::uint8_t unit = 1;  // the member of a stack that has the port

  bool operator==(const EthernetPort&) const = default;
};

/// A management controller that shares its host's first port.
struct Bmc {
  MacAddress mac = no_mac;
  Ipv4Address ip = no_ip;
  std::optional<VlanId> tag;  // none: it sends untagged, as the host does

  bool operator==(const Bmc&) const = default;
};

struct EthernetDevice {
  EthernetDeviceKind kind = EthernetDeviceKind::Host;
  std::string name;
  std::vector<EthernetPort> ports;
  bool has_agent = false;  // answers SNMP, at `address()`
  bool runs_lldp = false;

  // A managed switch's. A router may have a management address too.
  MacAddress bridge_mac = no_mac;
  Ipv4Address management_ip = no_ip;
  VlanId management_vlan = default_vlan;
  std::uint16_t bridge_priority = default_bridge_priority;
  bool gateway = false;  // routes between the VLANs: stations talk to it, and it holds their ARP entries

  // A host's.
  std::optional<Bmc> bmc;
  std::vector<Guid> adapters;  // node GUIDs of its InfiniBand adapters; a fault may have removed some

  // Again a managed switch's.
  std::string mlag;  // two switches with the same name here are an MLAG pair: to others, one bridge
  std::map<VlanId, std::uint16_t> vlan_priorities;  // in place of `bridge_priority`, with `per_vlan_trees`

  bool is_host() const { return kind == EthernetDeviceKind::Host; }
  bool is_router() const { return kind == EthernetDeviceKind::Router; }
  bool is_switch() const { return !is_host() && !is_router(); }
  bool is_managed_switch() const { return kind == EthernetDeviceKind::ManagedSwitch; }
  bool bridges(const EthernetPort& port) const {
    return is_managed_switch() && port.mode == PortMode::Switched;
  }
  MacAddress mac() const { return is_switch() ? bridge_mac : ports.front().mac; }
  Ipv4Address address() const {
    return is_host() || (is_router() && management_ip == no_ip) ? ports.front().ip : management_ip;
  }
  bool operator==(const EthernetDevice&) const = default;
};

struct EthernetPortRef {
  EthernetDeviceId device{};
  std::uint32_t port = 0;  // position in the device's `ports`
  // NOLINTBEGIN(*-nullptr)
  bool operator==(const EthernetPortRef&) const = default;
  friend std::strong_ordering operator<=>(const EthernetPortRef&, const EthernetPortRef&) = default;
};  // NOLINTEND(*-nullptr)

struct EthernetLink {
  EthernetPortRef a;
  EthernetPortRef b;

  bool operator==(const EthernetLink&) const = default;
};

struct EthernetNetwork {
  IdVector<EthernetDeviceId, EthernetDevice> devices;
  std::vector<EthernetLink> links;
  bool per_vlan_trees = false;  // each VLAN has a spanning tree of its own, as under PVST+

  bool empty() const { return devices.empty(); }
  const EthernetPort& port(EthernetPortRef at) const { return devices[at.device].ports[at.port]; }
  bool operator==(const EthernetNetwork&) const = default;
};

/// Throws InputError unless names and addresses are unique and well formed, links join existing ports with
/// at most one on each, each aggregate faces one aggregate, MLAG peers and stacking ports are cabled to each
/// other, and unmanaged switches form no loop of their own. A host's bond may instead face only plain ports;
/// one member is then active.
void validate(const EthernetNetwork& network);

/// The other switch of each one's MLAG pair.
IdVector<EthernetDeviceId, std::optional<EthernetDeviceId>> mlag_peers(const EthernetNetwork& network);

/// "02:00:00:00:00:2a" and "10.1.0.7".
std::string to_string(MacAddress mac);
std::string to_string(Ipv4Address ip);

/// Reads twelve hex digits, bare or split by colons, dashes, dots or blanks; six groups need no padding.
std::optional<MacAddress> parse_mac(std::string_view text);
std::optional<Ipv4Address> parse_ipv4(std::string_view text);

/// Whether a station can have the address: it is not zero, broadcast or multicast.
constexpr bool is_station_mac(MacAddress mac) {
  return mac != no_mac && raw(mac) >> 48 == 0 && (raw(mac) >> 40 & 1) == 0;
}
constexpr bool is_loopback(Ipv4Address ip) { return raw(ip) >> 24 == 127; }

}  // namespace weft
