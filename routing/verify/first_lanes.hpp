#pragma once

#include "routing/verify/sources.hpp"
#include "routing/verify/turns.hpp"

namespace weft::verifier {

/// The lanes on which each source's members start under SL-to-VL tables, looked up once for all destinations.
/// The bits of hosts are those of members that are hosts.
class FirstLanes {
 public:
  /// Holds nothing for the default mapping.
  FirstLanes(const SwitchGraph& graph, const Sources& sources, const LaneMap& lanes, LevelSet levels);

  /// On the members' own cables.
  LaneBits own_cables(SourceId id, ServiceLevel level) const { return bits_[raw(level)][rows_[id].first]; }
  /// `out` leaves the source's switch.
  LaneBits channel(SourceId id, ServiceLevel level, ChannelId out) const {
    return bits_[raw(level)][rows_[id].origin + raw(out)];
  }

 private:
  /// A source's row has its own cables, then each channel of its switch.
  struct Row {
    std::uint32_t first;
    std::uint32_t origin;  // where channel 0 would be, modulo 2^32
  };

  IdVector<SourceId, Row> rows_;
  std::array<std::vector<LaneBits>, service_levels> bits_;
};

}  // namespace weft::verifier
