// Finds what a reported end stands for in the true network.
#pragma once

#include <unordered_map>

#include "discovery/ethernet/topology.hpp"

namespace weft::eth {

struct TrueEnd {
  EthernetDeviceId device{};
  std::vector<std::uint32_t> ports;  // an aggregate's members; empty if the device has no such port
  bool is_bmc = false;
};

class TrueEnds {
 public:
  explicit TrueEnds(const EthernetNetwork& truth);

  /// A device goes by its name, with or without a domain, or by any address of its own. If it was `polled`,
  /// an unknown name gives way to its MAC address. A port goes by any spelling of its name, or by its MAC
  /// address.
  std::optional<TrueEnd> find(const End& end, bool polled) const;

 private:
  std::optional<TrueEnd> find_device(const std::string& name) const;
  std::vector<std::uint32_t> ports_named(const EthernetDevice& device, const std::string& name) const;

  const EthernetNetwork& truth_;
  std::unordered_map<std::string, EthernetDeviceId> by_name_;
  std::unordered_map<MacAddress, TrueEnd> by_mac_;
  std::unordered_map<Ipv4Address, TrueEnd> by_ip_;
};

}  // namespace weft::eth
