// The addresses that the collector may contact.
#pragma once

#include "wire/snmp/session.hpp"

namespace weft::eth {

constexpr std::size_t max_targets = std::size_t{1} << 20;

/// Both ends included.
struct AddressRange {
  Ipv4Address first;
  Ipv4Address last;
};

/// Reads "10.1.0.5", "10.1.0.5-10.1.0.40" or "10.1.0.0/24", a subnet without its first and last address.
/// Throws InputError for anything else, and for 0.0.0.0/8, multicast and broadcast addresses.
AddressRange parse_range(std::string_view text);

/// Each of `specs` is a range with an optional ":PORT", or "@FILE" with one on each line.
/// Throws InputError past `max_targets`.
std::vector<snmp::Endpoint> parse_targets(const std::vector<std::string>& specs);

class Scope {
 public:
  Scope() = default;
  explicit Scope(std::vector<AddressRange> ranges);
  /// Just these addresses.
  static Scope of(const std::vector<snmp::Endpoint>& endpoints);

  bool contains(Ipv4Address address) const;

 private:
  std::vector<AddressRange> ranges_;  // in order and apart
};

}  // namespace weft::eth
