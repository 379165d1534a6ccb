#pragma once

#include <cstdint>
#include <vector>

#include "routing/paths/forwarding.hpp"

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

}  // namespace weft::verifier
