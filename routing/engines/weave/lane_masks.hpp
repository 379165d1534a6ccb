#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "routing/engines/common/acyclic_turns.hpp"
#include "routing/engines/common/adjacency.hpp"

namespace weft::weave {

/// Bit n stands for lane n.
using LaneMask = std::uint16_t;
constexpr LaneMask every_lane = UINT16_MAX;

/// For every turn, the lanes in whose channel order it leads upward. A path may use the lanes that all its
/// turns share, and no mix of such paths has a credit loop, so routing against these masks needs no cycle
/// search.
class LaneMasks {
 public:
  LaneMasks(const Adjacency& adjacency, std::span<const AcyclicTurns> lanes);

  /// The masks of the turns into `onward`, one for each entry that its switch has in the adjacency.
  const LaneMask* into(ChannelId onward) const { return masks_.data() + first_[onward]; }

 private:
  IdVector<ChannelId, std::size_t> first_;
  std::vector<LaneMask> masks_;
};

}  // namespace weft::weave
