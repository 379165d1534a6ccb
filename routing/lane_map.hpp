// SL-to-VL mapping: the virtual lane that a packet takes on a link, chosen by the port that sends it.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "routing/tables.hpp"

namespace weft {

enum class VirtualLane : std::uint8_t {};
constexpr unsigned service_levels = 16;

/// Lane 15 carries management packets only. A port discards data whose level maps to it.
constexpr VirtualLane drop_lane{15};

/// The lane of each service level, level 0 first.
using LaneTable = std::array<VirtualLane, service_levels>;

/// Level n on lane n, and level 15 on lane 7, as OpenSM sets by default.
constexpr LaneTable default_lane_table = [] {
  LaneTable table{};
  for (unsigned level = 0; level < service_levels; ++level)
    table[level] = static_cast<VirtualLane>(level < max_lanes ? level : 7);
  return table;
}();

/// A switch has a table for each pair of in and out ports, its own packets coming in by port 0.
/// Another node has one for each out port, kept under in port 0. Whatever is not set is `default_lane_table`.
class LaneMap {
 public:
  const LaneTable& table(NodeId node, PortNumber in, PortNumber out) const {
    if (raw(node) >= nodes_.size()) return default_lane_table;
    const NodeTables& tables = nodes_[node];
    return tables.by_ports.empty() ? tables.common : tables.by_ports[raw(in) * tables.ports + raw(out)];
  }
  VirtualLane lane(NodeId node, PortNumber in, PortNumber out, ServiceLevel level) const {
    return table(node, in, out)[raw(level)];
  }

  /// Sets the table of all the node's ports.
  void set(NodeId node, const LaneTable& table);
  /// Both ports must exist.
  void set(const Fabric& fabric, NodeId node, PortNumber in, PortNumber out, const LaneTable& table);

  /// True until a table other than `default_lane_table` is set.
  bool is_default() const { return nodes_.empty(); }
  /// Whether the same tables were set in the same way.
  bool operator==(const LaneMap&) const = default;

 private:
  struct NodeTables {
    LaneTable common = default_lane_table;
    std::size_t ports = 0;
    std::vector<LaneTable> by_ports;  // empty while all ports use `common`
    bool operator==(const NodeTables&) const = default;
  };
  NodeTables& tables_of(NodeId node);

  IdVector<NodeId, NodeTables> nodes_;
};

}  // namespace weft
