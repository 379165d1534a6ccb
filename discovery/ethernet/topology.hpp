// The result of Ethernet discovery.
#pragma once

#include "topologies/ethernet/network.hpp"

namespace weft::eth {

struct Evidence {
  std::string rule;
  std::string detail;

  bool operator==(const Evidence&) const = default;
};

/// A device that is known only by a MAC address is called "mac:0016c8bd4dc0"; a port without a name is "-".
struct End {
  std::string device;
  std::string port;
  MacAddress mac = no_mac;  // the port's, or else the device's
  std::size_t node = 0;     // the device's position in `Topology::nodes`

  bool operator==(const End&) const = default;
};

/// Two ports that hear each other. A switch with only these two links cannot be told from a cable.
struct Link {
  End a;
  End b;
  std::optional<std::size_t> segment;  // set if more ports hear them
  std::vector<std::uint16_t> vlans;    // where `a` has learned `b`, if that is a host
  std::vector<Evidence> evidence;
  bool down = false;  // an end reports that it is down, so this is where the cable was last heard

  bool operator==(const Link&) const = default;
};

/// Three or more ports that hear each other. Unless they are one switch port and two stations, such as a node
/// and its BMC, a switch that was not polled joins them.
struct Segment {
  std::vector<End> members;
  bool hidden_switch = false;

  bool operator==(const Segment&) const = default;
};

struct Node {
  std::string name;
  bool is_switch = false;
  std::vector<std::string> sources;  // the addresses or files of its walks
  std::string description;
  MacAddress mac = no_mac;
  MacAddress bmc = no_mac;
  std::vector<Ipv4Address> addresses;
  bool is_router = false;  // never also a switch: a switch that routes is a switch
  unsigned units = 1;      // more in a stack
  std::string mlag_peer;

  bool is_station() const { return !is_switch && !is_router; }
  bool operator==(const Node&) const = default;
};

/// A port or station whose link the data do not settle, or a claim that lost to a stronger one.
struct Doubt {
  End subject;
  std::string reason;

  bool operator==(const Doubt&) const = default;
};

struct Topology {
  std::vector<Node> nodes;
  std::vector<Link> links;
  std::vector<Segment> segments;
  std::vector<Doubt> undecided;
  std::vector<Doubt> conflicts;

  /// Routers count as switches here.
  bool joins_switches(const Link& link) const {
    return !nodes[link.a.node].is_station() && !nodes[link.b.node].is_station();
  }
  bool operator==(const Topology&) const = default;
};

constexpr std::string_view no_port_name = "-";

/// "sw1 Eth1/3"
std::string to_string(const End& end);

}  // namespace weft::eth
