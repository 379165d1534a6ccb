// What the map of an InfiniBand fabric holds, on a page and in an SVG file alike.
#pragma once

#include "analysis/diagnosis/finding.hpp"
#include "report/fabric_view.hpp"
#include "report/layout/layout.hpp"

namespace weft::page {

struct MapNode {
  const Node* node = nullptr;
  bool absent = false;         // expected, but not in the fabric
  SwitchId drawn = no_switch;  // in the layout
};

struct MapEnd {
  std::size_t node = 0;
  PortNumber port{};
};

struct MapCable {
  MapEnd a;
  MapEnd b;
  LinkRate rate;
  std::string_view mark;  // "missing", "wrong", "degraded", "weak" or none
};

/// The fabric's nodes in their order, then the expected ones that it lacks. Switches stand where the expected
/// fabric has them if it has them all, so that a fault does not change the picture.
struct FabricMap {
  /// The view must outlive it.
  explicit FabricMap(const report::FabricView& view);

  layout::Layout layout;
  std::vector<MapNode> nodes;
  std::vector<MapCable> differences;  // from the expected fabric
};

MapCable map_cable(const Cable& cable, std::string_view mark = {});
/// Only the cables that the fabric's pattern implies are marked as missing, and not those that are advised.
std::vector<MapCable> marks_of(const Fabric& fabric, const diagnosis::Finding& finding);

}  // namespace weft::page
