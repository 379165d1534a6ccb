#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "topologies/switch_graph.hpp"

namespace weft {

/// The switch graph as flat arrays for inner loops. Loopback cables are left out, and each switch's
/// neighbours are sorted, so that switches cabled alike have equal lists whatever their port numbers.
struct Adjacency {
  explicit Adjacency(const SwitchGraph& source);

  std::span<const std::uint16_t> neighbours_of(SwitchId at) const {
    return {neighbour.data() + first[raw(at)], neighbour.data() + first[raw(at) + 1]};
  }

  /// For a breadth-first search.
  template <class Visit>
  void operator()(SwitchId from, const Visit& visit) const {
    for (const std::uint16_t number : neighbours_of(from)) visit(SwitchId{number});
  }

  IdRange<std::uint32_t> entries_of(SwitchId at) const { return {first[raw(at)], first[raw(at) + 1]}; }

  const SwitchGraph& graph;
  std::vector<std::uint32_t> first;      // switch s owns entries first[s] to first[s + 1] - 1 of the rest
  std::vector<std::uint16_t> neighbour;  // a switch needs a LID, so its number fits 16 bits
  std::vector<ChannelId> channel;        // to the neighbour
  std::vector<ChannelId> incoming;       // from the neighbour
  std::vector<PortNumber> far_port;      // by which `incoming` leaves the neighbour
};

}  // namespace weft
