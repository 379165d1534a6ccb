#pragma once

#include "routing/verify/sources.hpp"
#include "routing/verify/turns.hpp"

namespace weft::verifier {

/// Levels, kept as LaneBits keeps lanes.
using LevelBits = LaneBits;

constexpr LevelBits level_bits(ServiceLevel level, bool by_hosts) {
  return lane_bits(static_cast<VirtualLane>(level), by_hosts);
}

/// The levels of the routes from each group of PathLevels back to each source: to any LID of any member.
/// PathLevels is stored by destination, so reading these from it would miss the cache at every step.
class ReverseLevels {
 public:
  ReverseLevels() = default;
  /// `levels` must be assigned.
  ReverseLevels(const SwitchGraph& graph, const Sources& sources, const PathLevels& levels);

  /// In SourceId order.
  const LevelBits* from(std::uint32_t group) const { return bits_.data() + group * sources_; }

 private:
  std::size_t sources_ = 0;
  std::vector<LevelBits> bits_;
};

}  // namespace weft::verifier
