// A lower bound on the load of the busiest channel, under any forwarding tables for the same routes.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "topologies/fabric.hpp"

namespace weft {

/// The channels that give a bound. The first four are sets that a route may have to take more than once; the
/// rest are cuts, in one direction.
enum class CutKind : std::uint8_t { Mean, Tier, Dimension, Groups, Switch, Pod, Slice, Bisection };

std::string_view to_string(CutKind kind);

struct LoadBound {
  std::uint64_t load = 0;  // 0 if no route needs a channel

  CutKind kind = CutKind::Mean;
  // The loads of `channels` channels add up to at least `routes`, even if routes could be split.
  std::uint64_t routes = 0;
  std::uint64_t channels = 0;

  // For a tier, the cables from it upward or those within it. Both numbers count from 0.
  unsigned tier = 0;
  bool within_tier = false;
  unsigned dimension = 0;
  std::size_t layers = 0;  // of that dimension

  std::vector<SwitchId> side;  // of a cut: the one with fewer switches
  std::uint64_t side_hosts = 0;
  std::uint64_t other_hosts = 0;

  // Where `load` is above the rounded mean of the channels, one of these says why.
  std::uint64_t multiple_of = 1;  // this divides every switch's host count, and so every load
  SwitchId gate = no_switch;      // all the channels leave it, and it has one entry for each LID beyond them
  std::uint64_t gate_lids = 0;
};

}  // namespace weft
