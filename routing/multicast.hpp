// Multicast forwarding tables, kept by group.
#pragma once

#include <compare>
#include <span>
#include <vector>

#include "topologies/fabric.hpp"

namespace weft {

/// The first multicast LID, which OpenSM gives to the broadcast group of IPoIB.
constexpr Lid broadcast_lid{0xC000};

/// 0xFFFF is the permissive LID.
constexpr bool is_multicast(Lid lid) { return lid >= broadcast_lid && raw(lid) < 0xFFFF; }

struct SwitchPort {
  SwitchId at{};
  PortNumber port{};
  auto operator<=>(const SwitchPort&) const = default;  // NOLINT(*-nullptr)
};

/// A switch copies a packet for `lid` to each of its `ports` but the one that the packet came in by.
struct MulticastGroup {
  Lid lid{};
  std::vector<SwitchPort> ports;  // sorted, each once

  std::span<const SwitchPort> ports_at(SwitchId at) const;
  bool operator==(const MulticastGroup&) const = default;
};

/// The broadcast group of all hosts, over the cables of `tree`, which names one direction of each. It keeps
/// the branches that lead to no host, so that the tree of any other group can be cut from it.
MulticastGroup broadcast_group(const SwitchGraph& graph, const std::vector<ChannelId>& tree);

/// For each group that is in both lists, the ports that it has in both.
std::vector<MulticastGroup> common_ports(const std::vector<MulticastGroup>& a,
                                         const std::vector<MulticastGroup>& b);

}  // namespace weft
