#include "report/page/fabric_map.hpp"

#include <algorithm>

#include "harness/ib/discovery_run.hpp"

namespace weft::page {
namespace {

/// `on_map` has the node on the map for each expected one.
std::vector<MapCable> differences_of(const report::FabricView& view,
                                     const IdVector<NodeId, std::size_t>& on_map) {
  const auto planned_end = [&](const compare::PortLabel& end) {
    return MapEnd{on_map[view.expected->fabric.find_node(end.node.guid).value()], end.port};
  };
  const auto actual_end = [&](const compare::PortLabel& end) {
    return MapEnd{raw(view.fabric.find_node(end.node.guid).value()), end.port};
  };
  std::vector<MapCable> marks;
  const auto add = [&](std::string_view mark, const compare::CableLabel& cable, const auto& end_of) {
    marks.push_back({end_of(cable.a), end_of(cable.b), cable.rate, mark});
  };
  const compare::FabricDiff& found = view.expected->difference;
  const bool all_behind_gaps = view.discovery && view.discovery->score.value().missing.empty();
  for (const compare::CableLabel& cable : found.missing_cables)
    add(all_behind_gaps ? "undecided" : "missing", cable, planned_end);
  for (const compare::CableLabel& cable : found.extra_cables) add("wrong", cable, actual_end);
  for (const compare::CableChange& change : found.moved_cables) {
    add("missing", change.expected, planned_end);
    add("wrong", change.actual, actual_end);
  }
  for (const compare::CableChange& change : found.degraded_cables) add("degraded", change.actual, actual_end);
  return marks;
}

}  // namespace

FabricMap::FabricMap(const report::FabricView& view) {
  const Fabric& fabric = view.fabric;
  for (const Node& node : fabric.nodes()) nodes.push_back({&node});
  if (view.expected) {
    const Fabric& expected = view.expected->fabric;
    IdVector<NodeId, std::size_t> on_map;
    for (const NodeId id : expected.nodes().ids()) {
      const std::optional<NodeId> partner = view.expected->difference.partners[id];
      on_map.push_back(partner ? raw(*partner) : nodes.size());
      if (!partner) nodes.push_back({&expected.node(id), true});
      nodes[on_map[id]].drawn = expected.graph().switch_of(id);
    }
    differences = differences_of(view, on_map);
    const auto is_placed = [](const MapNode& one) {
      return one.node->is_switch() == (one.drawn != no_switch);
    };
    if (std::ranges::all_of(nodes, is_placed)) {
      layout = layout::lay_out(expected);
      return;
    }
  }
  layout = layout::lay_out(fabric);
  for (MapNode& node : nodes) node.drawn = no_switch;
  for (const SwitchId id : fabric.graph().switches()) nodes[raw(fabric.graph().node_of(id))].drawn = id;
}

MapCable map_cable(const Cable& cable, std::string_view mark) {
  return {{raw(cable.a.node), cable.a.port}, {raw(cable.b.node), cable.b.port}, cable.rate, mark};
}

std::vector<MapCable> marks_of(const Fabric& fabric, const diagnosis::Finding& finding) {
  using enum diagnosis::Kind;
  const diagnosis::Kind kind = finding.kind;
  const bool misplaced = kind == MiswiredCable || kind == WrongRail;
  const bool degraded = kind == SlowCable || kind == PortErrors || kind == LinkDowns;
  std::vector<MapCable> marks;
  marks.reserve(finding.cables.size());
  for (const CableId id : finding.cables)
    marks.push_back(map_cable(fabric.cables()[id], misplaced ? "wrong" : degraded ? "degraded" : "weak"));
  for (const Cable& cable : finding.mend.added) {
    if (misplaced || kind == MissingCable) marks.push_back(map_cable(cable, "missing"));
  }
  return marks;
}

}  // namespace weft::page
