// States the forwarding tables of some switches as a problem for tree inference, and reads its solution back.
// An MLAG pair is one switch in it, with the ports of both and without the peer link.
#pragma once

#include "discovery/ethernet/bridged_networks.hpp"
#include "discovery/ethernet/tree_inference.hpp"

namespace weft::eth {

class BridgedProblem {
 public:
  /// `bridges` are in order. Given a VLAN, only its rows count, and only the switches that may carry it.
  BridgedProblem(const Findings& findings, const Meanings& meanings, std::span<const DeviceId> bridges,
                 std::optional<std::uint16_t> vlan);

  const TreeProblem& problem() const { return problem_; }
  bool is_station(Address address) const { return address >= bridges_.size(); }
  MacAddress station(Address address) const { return stations_[address - bridges_.size()]; }
  DeviceId bridge(Address address) const { return bridges_[address]; }
  PortId port_of(SwitchPort at) const;

 private:
  std::optional<Address> number_of(DeviceId id) const;
  std::optional<SwitchPort> switch_port(PortId logical) const;
  bool counts(const Device& device, const Sighting& sighting) const;
  void add_switch(Address number);
  bool forwards(PortId port) const;
  void add_known_segments();

  const Findings& findings_;
  const Meanings& meanings_;
  std::optional<std::uint16_t> vlan_;
  std::vector<DeviceId> bridges_;  // of a pair, the first
  std::vector<MacAddress> stations_;
  std::unordered_map<MacAddress, Address> station_numbers_;
  std::set<PortId> learning_;
  std::set<PortId> hearing_a_bridge_;
  TreeProblem problem_;
};

}  // namespace weft::eth
