// Where an agent listens: an IPv4 or IPv6 address, and a UDP port.
#pragma once

#include <array>
#include <compare>

#include "topologies/ethernet/network.hpp"

namespace weft::snmp {

constexpr std::uint16_t standard_port = 161;

/// IPv4 addresses sort first. An IPv4-mapped address is held as the IPv4 address that it reaches.
struct InetAddress {
  InetAddress() = default;
  InetAddress(Ipv4Address address);  // NOLINT(*-explicit-*): every IPv4 address is one
  /// Nothing unless there are 4 or 16 bytes.
  static std::optional<InetAddress> from_bytes(std::string_view bytes);

  bool ipv6 = false;
  std::uint32_t zone = 0;                // the interface of a link-local IPv6 address
  std::array<std::uint8_t, 16> bytes{};  // an IPv4 address is the last four

  unsigned bits() const { return ipv6 ? 128 : 32; }
  bool is_loopback() const;
  /// Whether it needs a zone: it is in fe80::/10.
  bool is_link_local() const;
  /// False for 0.0.0.0/8, 224.0.0.0/3, :: and ff00::/8.
  bool is_unicast() const;

  // NOLINTBEGIN(*-nullptr)
  bool operator==(const InetAddress&) const = default;
  friend std::strong_ordering operator<=>(const InetAddress&, const InetAddress&) = default;
};  // NOLINTEND(*-nullptr)

/// Reads "192.0.2.1", "2001:db8::1" or, if this host has that interface, "fe80::1%eth0".
std::optional<InetAddress> parse_inet_address(std::string_view text);
std::string to_string(const InetAddress& address);

struct Endpoint {
  InetAddress address;
  std::uint16_t port = standard_port;
  // NOLINTBEGIN(*-nullptr)
  bool operator==(const Endpoint&) const = default;
  friend std::strong_ordering operator<=>(const Endpoint&, const Endpoint&) = default;
};  // NOLINTEND(*-nullptr)

/// "127.1.0.1:1161" or "[::1]:1161"; with the standard port, the address alone.
std::string to_string(const Endpoint& endpoint);

/// Asks the system's resolver. Throws InputError if the name has no address.
std::vector<InetAddress> resolve_host(const std::string& name);

}  // namespace weft::snmp
