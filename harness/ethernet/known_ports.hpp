// The ports of a discovery result. A topology names only those that have links; the walks tell of the rest.
#pragma once

#include "discovery/ethernet/rule.hpp"

namespace weft::eth {

struct KnownPort {
  std::string name;
  std::string description;
  MacAddress mac = no_mac;
  std::optional<std::int64_t> number;  // as a bridge port
  bool physical = true;
  std::string aggregate;          // the name of the topmost aggregate or logical unit above it
  std::uint32_t megabits = 0;     // 0: not known
  Ipv4Address routed_ip = no_ip;  // its address or its aggregate's, if it is outside the bridge
};

/// By the position of the device in `Topology::nodes`.
using KnownPorts = std::vector<std::vector<KnownPort>>;

KnownPorts known_ports(const Topology& topology, std::span<const snmp::Walk> walks = {},
                       const RuleSet& rules = {});

/// Null unless a port has exactly that name.
const KnownPort* port_of(const KnownPorts& ports, const End& end);

/// The name of the one port that a user means: by its name or description in any case, by an abbreviation
/// such as Gi0/1, by its MAC address, or by its bridge port number. Unlike the rules, it does not take Fa0/1
/// for Gi0/1.
std::optional<std::string> port_called(std::span<const KnownPort> ports, const std::string& text);

/// "switch", "router" or "station".
std::string_view kind_of(const Node& node);
/// "station" if an end is one, else "router" if an end is one, else "switch".
std::string_view kind_of(const Topology& topology, const Link& link);

}  // namespace weft::eth
