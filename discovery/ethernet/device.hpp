// What is known of one device: read from its agent, or pieced together from what others say of it.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <unordered_map>

#include "wire/snmp/tables.hpp"

namespace weft::eth {

enum class DeviceId : std::uint32_t {};
/// A position in a device's `ports`.
using PortIndex = std::uint32_t;
/// Ports by one of their numbers, such as the ifIndex.
using Numbering = std::map<std::int64_t, PortIndex>;

struct PortId {
  DeviceId device{};
  PortIndex port = 0;
  // NOLINTBEGIN(*-nullptr)
  bool operator==(const PortId&) const = default;
  friend std::strong_ordering operator<=>(const PortId&, const PortId&) = default;
};  // NOLINTEND(*-nullptr)

struct Port {
  enum class Tree : std::uint8_t { Unknown, Forwarding, Blocked };

  std::string name;
  std::string description;
  std::string alias;
  MacAddress mac = no_mac;
  std::uint32_t if_index = 0;
  int type = 0;
  bool up = true;  // unless the agent says otherwise
  bool physical = true;
  bool bridged = false;
  bool has_learned = false;
  bool bundle = false;     // a link aggregate or, where there is no IF-MIB to tell, perhaps one
  bool routed = false;     // it has an IP address
  bool unnamed = false;    // a bridge port that no table ties to an interface
  bool passenger = false;  // a BMC or guest, which may share a port of its host
  bool ignored = false;
  bool faces_unpolled_switch = false;
  std::optional<PortIndex> aggregate;  // the aggregate or logical unit directly above it

  snmp::LldpId lldp_id;  // set only if no other port of the device has it
  std::string lldp_description;

  Tree tree = Tree::Unknown;
  std::map<std::uint16_t, Tree> vlan_trees;  // from the contexts of VLANs
  MacAddress designated_bridge = no_mac;
  std::uint16_t designated_port = 0;

  MacAddress lacp_system = no_mac;
  MacAddress lacp_partner_system = no_mac;
  std::int64_t lacp_port = -1;
  std::int64_t lacp_partner_port = -1;

  bool is_seen_to_bridge() const { return has_learned || tree != Tree::Unknown; }
  /// Whether it can stand for one end of a cable: it is physical, or a port's logical unit 0.
  bool takes_cable() const { return physical || name.ends_with(".0"); }
};

/// A row of a neighbour table. Rules fill in the three optional members at the end.
struct Neighbour {
  enum class Protocol : std::uint8_t { Lldp, Cdp, Private };

  Protocol protocol = Protocol::Lldp;
  std::uint32_t local_number = 0;
  snmp::LldpId chassis;
  snmp::LldpId port_id;
  std::string port_description;
  std::string name;
  std::vector<Ipv4Address> addresses;
  bool is_switch = false;
  bool is_router = false;
  std::uint32_t row_number = 0;  // the last part of its index

  std::optional<PortIndex> local_port;
  std::optional<DeviceId> device;
  std::optional<PortIndex> port;
  std::vector<std::string> resolved_by;  // the rules that filled them in
};

/// A row of a forwarding table.
struct Sighting {
  MacAddress mac = no_mac;
  std::int64_t number = 0;                // the port, as the row has it
  std::optional<std::uint32_t> database;  // none in the dot1d table
  std::uint16_t vlan = 0;                 // 0: not known
  std::optional<PortIndex> port;
  bool configured = false;  // a static entry
};

struct Device {
  std::string name;
  std::string system_name;
  std::string description;
  std::vector<std::string> sources;  // the labels of its walks; empty if it was not polled
  std::vector<std::string> other_names;
  snmp::LldpId chassis;
  MacAddress bridge_mac = no_mac;
  std::vector<MacAddress> other_macs;  // besides that and the ports'
  std::vector<Ipv4Address> addresses;
  std::vector<Ipv4Address> subnets;
  bool announced_as_switch = false;
  bool routes = false;
  unsigned units = 1;  // of a stack
  std::optional<DeviceId> mlag_peer;
  std::optional<PortIndex> peer_link;  // the logical port towards it

  MacAddress tree_id = no_mac;  // its address in the spanning tree, if its designated ports show that
  MacAddress tree_root = no_mac;
  bool per_vlan_trees = false;
  bool has_vlan_contexts = false;  // so its own dot1d table holds VLAN 1 alone
  std::set<std::uint16_t> vlans;   // empty if it does not list them

  std::vector<Port> ports;
  bool has_if_mib = false;
  bool has_bridge_port_table = false;
  Numbering by_if_index;
  Numbering by_bridge_port;
  Numbering by_lldp_port;
  bool loose_spelling = false;  // lets `port_named` take Gi0/1 for GigabitEthernet0/1

  std::vector<Neighbour> neighbours;
  std::vector<Sighting> sightings;
  std::vector<std::pair<MacAddress, Ipv4Address>> arp;

  bool polled() const { return !sources.empty(); }
  bool is_bridge() const { return !by_bridge_port.empty() || !sightings.empty(); }
  PortIndex add_port(Port port);

  /// Each gives nothing unless exactly one port fits.
  std::optional<PortIndex> only_port(const std::function<bool(const Port&)>& fits) const;
  std::optional<PortIndex> port_named(std::string_view text) const;
  std::optional<PortIndex> port_identified(const snmp::LldpId& id) const;
  std::optional<PortIndex> port_described(std::string_view text) const;
  std::optional<PortIndex> port_with_mac(MacAddress mac) const;

  /// The port as the bridge sees it: the topmost aggregate above it, or itself.
  PortIndex logical(PortIndex port) const;
  /// The physical ports below an aggregate; empty for any other port.
  std::vector<PortIndex> members(PortIndex aggregate) const;
  /// The forwarding rows of one address, once the device is finished.
  std::span<const Sighting> sightings_of(MacAddress mac) const;
  /// Whether an aggregate is up, and no table lists its members.
  bool hides_members() const;
  /// How many of the numbers are those of ports that are up.
  std::size_t ports_up(const Numbering& numbering, const std::set<std::int64_t>& numbers) const;
};

std::optional<PortIndex> find_port(const Numbering& numbering, std::int64_t number);

/// Finds the owner of a name or address. A key that several owners claim has none.
template <class Key, class Owner = DeviceId>
class UniqueIndex {
 public:
  void add(const Key& key, Owner claimant) {
    std::optional<Owner>& owner = owners_.emplace(key, claimant).first->second;
    if (owner != claimant) owner.reset();
  }
  bool is_claimed(const Key& key) const { return owners_.contains(key); }
  std::optional<Owner> find(const Key& key) const {
    const auto found = owners_.find(key);
    return found == owners_.end() ? std::nullopt : found->second;
  }

 private:
  std::unordered_map<Key, std::optional<Owner>> owners_;
};

/// `no_mac` unless these are six bytes, and unless the ID is a MAC address.
MacAddress mac_in(std::string_view bytes);
MacAddress chassis_mac(const snmp::LldpId& id);
MacAddress port_mac(const snmp::LldpId& id);
/// Text as it is; an address or other bytes spelled out.
std::string readable(std::string_view bytes);
std::string lower_case(std::string_view text);
/// In lower case, without a domain or the serial number that CDP adds in brackets.
std::string short_name(std::string_view name);
/// Either name may lack the domain, but two different domains are two names.
bool same_name(std::string_view a, std::string_view b);
/// Whether a chassis ID is the label of an enclosure or a port, which many devices may have.
bool names_a_part(const snmp::LldpId& chassis);
/// "Tunnel0" and "Tu0".
bool names_a_tunnel(std::string_view port);

/// The system, its interfaces, bridge ports and addresses, read as the MIBs define them. Rules add the rest.
Device read_device(const snmp::Tables& tables);
/// Reads the port states and bridge IDs of the spanning trees. An index that starts with a VLAN is from its
/// context.
void read_spanning_trees(const snmp::Tables& tables, Device& device);
/// After the rules: reads the spanning trees, and gives each sighting a port.
void finish_device(const snmp::Tables& tables, Device& device);

}  // namespace weft::eth
