// A fabric as a graph with properties: a node for each chip and an edge for each direction of a cable.
// The names that start with "ib" include all those of NCAR's Tulip plug-ins, with the same meanings.
#pragma once

#include <array>

#include "report/fabric_view.hpp"
#include "report/layout/layout.hpp"

namespace weft::exports {

enum class PropertyType : std::uint8_t { Text, Integer, Real };
/// As both Tulip and GraphML name them.
constexpr std::array property_type_names{"string", "int", "double"};

/// A list is empty if the property is not for that kind of element, and a value if the element has none.
struct Property {
  std::string name;
  PropertyType type{};
  IdVector<NodeId, std::string> nodes;
  analysis::ByDirection<std::string> edges;
};

struct PropertyGraph {
  Property labels;
  std::vector<Property> properties;
  IdVector<NodeId, layout::Point> places;
};

PropertyGraph property_graph(const report::FabricView& view);

/// A node description taken apart: "node7 HCA-2" or "MF0;core1:SX6536/L05/U1".
struct ChipName {
  std::string name;
  unsigned hca = 0;
  unsigned leaf = 0;
  unsigned spine = 0;

  /// "node7/H02", "core1/L05"
  std::string label() const;
};

ChipName split_description(const std::string& description);

}  // namespace weft::exports
