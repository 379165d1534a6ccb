#pragma once

#include <compare>
#include <cstdint>
#include <string>

#include <fmt/core.h>

#include "support/ids.hpp"

namespace weft {

// Numbers that InfiniBand defines.
enum class Guid : std::uint64_t {};
enum class Lid : std::uint16_t {};
enum class PortNumber : std::uint8_t {};

// Positions within one Fabric.
enum class NodeId : std::uint32_t {};
enum class CableId : std::uint32_t {};
enum class SwitchId : std::uint32_t {};
enum class ChannelId : std::uint32_t {};
enum class EndpointId : std::uint32_t {};

constexpr Lid no_lid{0};
constexpr unsigned max_unicast_lid = 0xBFFF;
constexpr unsigned max_lmc = 7;
constexpr unsigned max_ports = 254;
constexpr PortNumber management_port{0};
constexpr SwitchId no_switch{UINT32_MAX};
constexpr ChannelId no_channel{UINT32_MAX};

struct PortRef {
  NodeId node{};
  PortNumber port{};
  bool operator==(const PortRef&) const = default;
  friend std::strong_ordering operator<=>(const PortRef&, const PortRef&) = default;  // NOLINT(*-nullptr)
};

inline std::string to_string(Guid guid) { return fmt::format("0x{:016x}", raw(guid)); }
constexpr unsigned format_as(Lid lid) { return raw(lid); }
constexpr unsigned format_as(PortNumber port) { return raw(port); }

}  // namespace weft
