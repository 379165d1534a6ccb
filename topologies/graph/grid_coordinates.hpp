// The places of switches in a torus, mesh or HyperX.
#pragma once

#include <optional>
#include <vector>

#include "topologies/graph/tiers.hpp"

namespace weft::graphs {

using Coordinates = IdVector<SwitchId, std::vector<int>>;

/// From the cabling of a grid of two or more dimensions, which may lack some cables and switches.
std::optional<Coordinates> find_grid(const Neighbours& neighbours);

/// What any generator gave the switches, if all have the same number of coordinates.
std::optional<Coordinates> generated_coordinates(const Fabric& fabric);

/// The coordinates that a grid's generator gave, or else those of the ring or grid that the cabling shows.
std::optional<Coordinates> grid_coordinates(const Fabric& fabric);

std::vector<int> grid_sizes(const Coordinates& cells);

}  // namespace weft::graphs
