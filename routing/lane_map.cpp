#include "routing/lane_map.hpp"

namespace weft {

LaneMap::NodeTables& LaneMap::tables_of(NodeId node) {
  if (raw(node) >= nodes_.size()) nodes_.resize(raw(node) + 1);
  return nodes_[node];
}

void LaneMap::set(NodeId node, const LaneTable& table) {
  if (is_default() && table == default_lane_table) return;
  tables_of(node) = {.common = table};
}

void LaneMap::set(const Fabric& fabric, NodeId node, PortNumber in, PortNumber out, const LaneTable& table) {
  if (table == this->table(node, in, out)) return;
  NodeTables& tables = tables_of(node);
  if (tables.by_ports.empty()) {
    tables.ports = fabric.node(node).ports.size();
    tables.by_ports.assign(tables.ports * tables.ports, tables.common);
  }
  tables.by_ports[raw(in) * tables.ports + raw(out)] = table;
}

}  // namespace weft
