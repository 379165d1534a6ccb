// Where to draw each switch.
#pragma once

#include <string_view>
#include <vector>

#include "topologies/fabric.hpp"

namespace weft {

/// Neighbouring switches are about 1 apart, and y points up.
struct Point {
  double x = 0;
  double y = 0;
};
using Places = IdVector<SwitchId, Point>;

enum class Shape : std::uint8_t { Tiers, Grid, Groups, Spectral };

std::string_view to_string(Shape shape);

struct Structure {
  Shape shape = Shape::Spectral;
  /// Tiers: {level}. Grid: the position in each dimension. Groups: {group, 1 for a spine or else 0}.
  IdVector<SwitchId, std::vector<int>> coordinates;
};

/// From the generator's coordinates where there are any, else from the cabling.
Structure find_structure(const Fabric& fabric);

struct Layout {
  Structure structure;
  Places places;

  /// Whether a straight cable between the two would run over other switches of their row.
  bool passes_others(SwitchId a, SwitchId b) const;
};

/// No two switches share a place. The same fabric always gives the same layout.
Layout lay_out(const Fabric& fabric);

/// A place for every node, with the others close to their switch.
IdVector<NodeId, Point> place_nodes(const Fabric& fabric, const Layout& layout);

/// Each connected part by the two lowest non-trivial eigenvectors of its Laplacian.
Places spectral_places(const SwitchGraph& graph);

/// Each switch's neighbours, once each and in order.
using Neighbours = IdVector<SwitchId, std::vector<SwitchId>>;
Neighbours neighbours_of(const SwitchGraph& graph);

}  // namespace weft
