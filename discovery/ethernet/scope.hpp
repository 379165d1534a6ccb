// The addresses that the collector may contact.
#pragma once

#include "wire/snmp/endpoint.hpp"

namespace weft::eth {

/// Both ends included; they are of one family.
struct AddressRange {
  snmp::InetAddress first;
  snmp::InetAddress last;
};

/// Reads "10.1.0.5", "10.1.0.5-10.1.0.40" or "10.1.0.0/24", and the same forms of IPv6. A subnet leaves out
/// its first address, and in IPv4 its last. Throws InputError for anything else, and for what is not unicast.
AddressRange parse_range(std::string_view text);

class Scope {
 public:
  Scope() = default;
  explicit Scope(std::vector<AddressRange> ranges);
  /// Just these addresses.
  static Scope of(const std::vector<snmp::Endpoint>& endpoints);

  bool contains(const snmp::InetAddress& address) const;

 private:
  std::vector<AddressRange> ranges_;  // in order and apart
};

}  // namespace weft::eth
