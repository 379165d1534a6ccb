// SL-to-VL mapping: the virtual lane that a packet takes on a link, chosen by the port that sends it.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <map>
#include <vector>

#include "routing/tables.hpp"

namespace weft {

enum class VirtualLane : std::uint8_t {};
constexpr unsigned service_levels = 16;
/// The data lanes that most ports have.
constexpr unsigned usual_lanes = 8;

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

using LevelSet = std::bitset<service_levels>;

/// Level 0, and every level that some source has for some LID.
LevelSet levels_in_use(const Fabric& fabric, const PathLevels& levels);

/// The levels that the table maps to `drop_lane`.
LevelSet dropped_levels(const LaneTable& table);

/// The VL that OpenSM programs on a port with 1, 2, 4, 8 or 15 data VLs: a higher VL loses its high bits.
constexpr VirtualLane folded(VirtualLane lane, unsigned lanes) {
  return lane == drop_lane ? lane : static_cast<VirtualLane>(raw(lane) % lanes);
}

/// A switch has a table for each pair of in and out ports, its own packets coming in by port 0.
/// Another node has one for each out port, kept under in port 0. Whatever is not set is `default_lane_table`.
/// Equal tables are stored once, so only one thread at a time may set them.
class LaneMap {
 public:
  const LaneTable& table(NodeId node, PortNumber in, PortNumber out) const {
    if (raw(node) >= nodes_.size()) return default_lane_table;
    const NodeTables& own = nodes_[node];
    return tables_[own.by_ports.empty() ? own.common : own.by_ports[raw(in) * own.ports + raw(out)]];
  }
  VirtualLane lane(NodeId node, PortNumber in, PortNumber out, ServiceLevel level) const {
    return table(node, in, out)[raw(level)];
  }

  /// Sets the table of all the node's ports.
  void set(NodeId node, const LaneTable& table);
  /// Throws JobFailure unless the node and both ports exist.
  void set(const Fabric& fabric, NodeId node, PortNumber in, PortNumber out, const LaneTable& table);
  /// Gives a node the tables that one with as many ports has in another map.
  void copy(NodeId node, const LaneMap& other, NodeId theirs);
  /// Fits every table to ports that have only so many data lanes.
  void fold(const Fabric& fabric, unsigned lanes);

  /// True until a table other than `default_lane_table` is set.
  bool is_default() const { return nodes_.empty(); }
  /// Every table that a port has, and perhaps some that none has any longer.
  const std::vector<LaneTable>& tables() const { return tables_; }
  /// The levels that one of `tables` maps to `drop_lane`.
  LevelSet dropped_levels() const;
  /// Whether it was made for a fabric with these nodes and ports.
  bool fits(const Fabric& fabric) const;
  /// Whether every pair of ports has the same table in both.
  bool operator==(const LaneMap& other) const;

 private:
  enum class TableId : std::uint32_t {};
  struct NodeTables {
    TableId common{};
    std::uint32_t ports = 0;
    std::vector<TableId> by_ports;  // empty while all ports use `common`
  };
  NodeTables& tables_of(NodeId node);
  TableId intern(const LaneTable& table);

  IdVector<NodeId, NodeTables> nodes_;
  IdVector<TableId, LaneTable> tables_{default_lane_table};
  std::map<LaneTable, TableId> ids_{{default_lane_table, TableId{0}}};
};

/// Calls `visit(in, out)` for each pair of the node's ports whose table a packet can meet.
template <class Visit>
void for_each_port_pair(const Fabric& fabric, NodeId node, const Visit& visit) {
  std::vector<PortNumber> cabled;
  for (const PortNumber port : fabric.node(node).external_ports()) {
    if (fabric.cable_at({node, port})) cabled.push_back(port);
  }
  for (const PortNumber out : cabled) visit(management_port, out);
  if (!fabric.node(node).is_switch()) return;
  for (const PortNumber in : cabled) {
    for (const PortNumber out : cabled) visit(in, out);
  }
}

/// Whether some switch chooses the VL by a packet's input port. Only a routing engine sets such tables.
bool depends_on_in_port(const Fabric& fabric, const LaneMap& lanes);

}  // namespace weft
