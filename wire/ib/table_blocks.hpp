// SL-to-VL tables and multicast forwarding tables (MFTs) as subnet management packets carry them.
#pragma once

#include <algorithm>

#include "routing/lane_map.hpp"
#include "routing/multicast.hpp"
#include "wire/ib/field.hpp"

namespace weft::ib {

/// The data lanes that a code of VLCap or OperationalVLs stands for.
constexpr unsigned data_lanes(unsigned code) { return std::min(1U << (std::max(code, 1U) - 1), max_lanes); }

namespace sl_to_vl {

/// A hex digit for each SL, SL 0 in the highest.
constexpr Field mapping{0, 64};

constexpr std::uint32_t modifier(PortNumber in, PortNumber out) { return raw(in) << 8 | raw(out); }

constexpr std::uint64_t pack(const LaneTable& table) {
  std::uint64_t digits = 0;
  for (const VirtualLane lane : table) digits = digits << 4 | raw(lane);
  return digits;
}

constexpr LaneTable unpack(std::uint64_t digits) {
  LaneTable table{};
  for (unsigned level = service_levels; level-- > 0; digits >>= 4)
    table[level] = static_cast<VirtualLane>(digits & 0xF);
  return table;
}

}  // namespace sl_to_vl

/// A block of an MFT has a bit for each of 32 groups and 16 ports.
struct MulticastBlock {
  static constexpr unsigned groups = 32, ports = 16;
  /// The MulticastFDBTop of a switch that forwards no group.
  static constexpr Lid no_groups{raw(broadcast_lid) - 1};

  unsigned number = 0;
  unsigned position = 0;

  static constexpr MulticastBlock holding(Lid group, PortNumber port) {
    return {static_cast<unsigned>(raw(group) - raw(broadcast_lid)) / groups, raw(port) / ports};
  }
  static constexpr MulticastBlock of(std::uint32_t modifier) { return {modifier & 0x1FF, modifier >> 28}; }
  static constexpr Field bit(Lid group, PortNumber port) {
    return {raw(group) % groups * ports + ports - 1 - raw(port) % ports, 1};
  }

  constexpr std::uint32_t modifier() const { return position << 28 | number; }
  constexpr unsigned first_group() const { return raw(broadcast_lid) + number * groups; }
  constexpr unsigned first_port() const { return position * ports; }
};

/// The modifiers of the blocks that hold the groups up to `top`, on a switch with so many external ports.
inline std::vector<std::uint32_t> multicast_modifiers(Lid top, unsigned port_count) {
  std::vector<std::uint32_t> modifiers;
  for (MulticastBlock block; block.first_group() <= raw(top); ++block.number) {
    for (block.position = 0; block.first_port() <= port_count; ++block.position)
      modifiers.push_back(block.modifier());
  }
  return modifiers;
}

}  // namespace weft::ib
