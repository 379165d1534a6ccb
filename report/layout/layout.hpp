// Where to draw each switch.
#pragma once

#include <string_view>
#include <vector>

#include "topologies/graph/grid_coordinates.hpp"
#include "topologies/graph/tiers.hpp"

namespace weft::layout {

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
  graphs::Coordinates coordinates;
};

/// From the generator's coordinates where there are any, else from the cabling.
Structure find_structure(const Fabric& fabric);

struct Layout {
  Structure structure;
  Places places;
  /// Tiers and groups: a number shared by switches that stand together.
  IdVector<SwitchId, std::size_t> clusters;
  /// Grid: the length of each dimension that is a ring and is drawn in a line, else 0.
  std::vector<int> ring_sizes;

  /// Whether a straight cable between the two would run over other switches of their row.
  bool passes_others(SwitchId a, SwitchId b) const;
  /// Whether a cable between the two closes a ring of a torus.
  bool wraps_around(SwitchId a, SwitchId b) const;
};

/// No two switches share a place. The same fabric always gives the same layout.
Layout lay_out(const Fabric& fabric);

Layout lay_out_tiers(const graphs::Neighbours& neighbours, Structure tiers,
                     const IdVector<SwitchId, std::string>& names);

struct EthernetLayout {
  Layout layout;                                   // in tiers
  IdVector<EthernetDeviceId, SwitchId> switch_of;  // `no_switch` for a host
};

EthernetLayout lay_out(const EthernetNetwork& network);

/// A place for every node, with the others close to their switch.
IdVector<NodeId, Point> place_nodes(const Fabric& fabric, const Layout& layout);

/// Each connected part by the two lowest non-trivial eigenvectors of its Laplacian.
Places spectral_places(const SwitchGraph& graph);

}  // namespace weft::layout
