// The senders of routes, in groups, and what the pass over the routes looks up about each group.
#pragma once

#include <cstdint>
#include <vector>

#include "routing/paths/forwarding.hpp"
#include "routing/verify/turns.hpp"

namespace weft::verifier {

enum class SourceId : std::uint32_t {};
enum class PartId : std::uint32_t {};

/// A run of endpoints whose routes all arrive or fail alike: on one switch, with the same levels, and dropped
/// by the same SL-to-VL tables. Their lanes may differ.
struct Source {
  SwitchId at{};
  std::uint32_t group = 0;  // in PathLevels
  std::uint16_t hosts = 0;
  std::uint16_t others = 0;
  EndpointId first{};

  IdRange<EndpointId> members() const { return {raw(first), std::size_t{raw(first)} + hosts + others}; }
};

/// The endpoints that count as hosts: all that are, or some of them.
using HostSet = IdVector<EndpointId, bool>;

HostSet all_hosts(const SwitchGraph& graph);

struct Sources {
  /// `in_use` holds the levels that matter. With `same_lanes`, the members of a source also leave their
  /// switch on the same lanes.
  Sources(const Fabric& fabric, const HostSet& hosts, const PathLevels& levels, const LaneMap& lanes,
          LevelSet in_use, bool same_lanes);

  IdVector<SourceId, Source> list;
  IdVector<EndpointId, SourceId> source_of;
  IdVector<EndpointId, PartId> part_of;  // endpoints that cables join share a part
};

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
