// What must be settled before forwarding tables are compared: what each address stands for, which switches
// are in one layer-2 network, and whether its VLANs follow one tree.
#pragma once

#include "discovery/ethernet/findings.hpp"

namespace weft::eth {

/// What a MAC address shows of the tree: a bridge, a station, or nothing.
struct Meaning {
  std::optional<DeviceId> bridge;
  bool usable = true;
  std::optional<std::uint16_t> vlan;  // that of all its rows that have one; 0 if they differ
};
using Meanings = std::unordered_map<MacAddress, Meaning>;

/// Of every address in a forwarding table.
Meanings meanings_of(const Findings& findings);

/// Switches that share no address, bridged link or subnet are taken to be in separate networks. So are those
/// that share only a subnet, if some have routed uplinks and their spanning trees have different roots.
std::vector<std::vector<DeviceId>> bridged_networks(const Findings& findings, const Meanings& meanings);

/// 0 if the row may be from any VLAN.
std::uint16_t vlan_of(const Device& device, const Sighting& sighting);

/// False if each VLAN has a spanning tree, unless those are seen to be alike or only one has been read.
bool follows_one_tree(const Findings& findings, std::span<const DeviceId> bridges);

}  // namespace weft::eth
