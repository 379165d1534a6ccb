#include "routing/lane_map.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace weft {

LevelSet levels_in_use(const Fabric& fabric, const PathLevels& levels) {
  unsigned used = 1;
  if (!levels.assigned()) return used;
  for (const Endpoint& endpoint : fabric.graph().endpoints()) {
    for (const Lid lid : endpoint.lids()) {
      for (const ServiceLevel level : levels.toward(lid)) used |= 1U << raw(level);
    }
  }
  return used;
}

LevelSet dropped_levels(const LaneTable& table) {
  LevelSet dropped;
  for (unsigned level = 0; level < service_levels; ++level) dropped[level] = table[level] == drop_lane;
  return dropped;
}

LaneMap::NodeTables& LaneMap::tables_of(NodeId node) {
  if (raw(node) >= nodes_.size()) nodes_.resize(std::size_t{raw(node)} + 1);
  return nodes_[node];
}

LaneMap::TableId LaneMap::intern(const LaneTable& table) {
  const auto [entry, fresh] = ids_.try_emplace(table, static_cast<TableId>(tables_.size()));
  if (fresh) tables_.push_back(entry->first);
  return entry->second;
}

void LaneMap::set(NodeId node, const LaneTable& table) {
  if (is_default() && table == default_lane_table) return;
  tables_of(node) = {.common = intern(table)};
}

void LaneMap::set(const Fabric& fabric, NodeId node, PortNumber in, PortNumber out, const LaneTable& table) {
  if (raw(node) >= fabric.nodes().size() || raw(std::max(in, out)) > fabric.node(node).port_count()) {
    throw JobFailure(fmt::format("an SL-to-VL table for ports {} and {} of node {}, which the fabric lacks",
                                 in, out, raw(node)));
  }
  if (table == this->table(node, in, out)) return;
  NodeTables& own = tables_of(node);
  if (own.by_ports.empty()) {
    own.ports = fabric.node(node).ports.size();
    own.by_ports.assign(own.ports * own.ports, own.common);
  }
  own.by_ports[raw(in) * own.ports + raw(out)] = intern(table);
}

void LaneMap::copy(NodeId node, const LaneMap& other, NodeId theirs) {
  NodeTables copied = raw(theirs) < other.nodes_.size() ? other.nodes_[theirs] : NodeTables{};
  copied.common = intern(other.tables_[copied.common]);
  for (TableId& id : copied.by_ports) id = intern(other.tables_[id]);
  tables_of(node) = std::move(copied);
}

void LaneMap::fold(const Fabric& fabric, unsigned lanes) {
  if (lanes == max_lanes) return;
  nodes_.resize(fabric.nodes().size());
  ids_.clear();
  for (const TableId id : tables_.ids()) {
    for (VirtualLane& lane : tables_[id]) lane = folded(lane, lanes);
    ids_.try_emplace(tables_[id], id);
  }
}

bool LaneMap::fits(const Fabric& fabric) const {
  if (nodes_.size() > fabric.nodes().size()) return false;
  for (const NodeId id : nodes_.ids()) {
    if (nodes_[id].ports != 0 && nodes_[id].ports != fabric.node(id).ports.size()) return false;
  }
  return true;
}

LevelSet LaneMap::dropped_levels() const {
  LevelSet dropped;
  for (const LaneTable& table : tables_) dropped |= weft::dropped_levels(table);
  return dropped;
}

bool LaneMap::operator==(const LaneMap& other) const {
  for (const NodeId id : IdRange<NodeId>(0, std::max(nodes_.size(), other.nodes_.size()))) {
    const auto ports_in = [&](const LaneMap& map) {
      return raw(id) < map.nodes_.size() ? map.nodes_[id].ports : 0;
    };
    const auto [fewer, more] = std::minmax({ports_in(*this), ports_in(other)});
    if (fewer != 0 && fewer != more) return false;
    const IdRange<PortNumber> ports(0, std::max(more, 1U));
    for (const PortNumber in : ports) {
      for (const PortNumber out : ports) {
        if (table(id, in, out) != other.table(id, in, out)) return false;
      }
    }
  }
  return true;
}

bool depends_on_in_port(const Fabric& fabric, const LaneMap& lanes) {
  bool depends = false;
  for (const SwitchId id : fabric.graph().switches()) {
    const NodeId node = fabric.graph().node_of(id);
    IdVector<PortNumber, const LaneTable*> first(fabric.node(node).ports.size());
    for_each_port_pair(fabric, node, [&](PortNumber in, PortNumber out) {
      if (in == management_port || in == out) return;  // dumps may leave these out
      if (first[out] == nullptr) first[out] = &lanes.table(node, in, out);
      depends = depends || *first[out] != lanes.table(node, in, out);
    });
  }
  return depends;
}

}  // namespace weft
