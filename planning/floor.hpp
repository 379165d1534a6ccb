// Where each host and switch stands, and how long a cable between two of them is.
#pragma once

#include <string>

#include "planning/blueprint.hpp"

namespace weft::plan {

/// Each counts from 1, and `unit` is the lowest that a device takes.
struct Place {
  unsigned row = 0;
  unsigned column = 0;
  unsigned unit = 0;

  /// "R02-07"
  std::string rack() const;
};

struct FloorPlan {
  IdVector<NodeId, Place> places;
  unsigned racks = 0;
};

/// Hosts fill racks in order, from the bottom. A leaf takes the top of the host rack with room that is
/// nearest its hosts. Other switches go to network racks in the middle of the rows, each near what it serves.
FloorPlan lay_out(const Blueprint& blueprint, const RackLayout& layout);

/// Straight within a rack or to the next one, else through the trays along and across the rows.
/// With slack, rounded up to a decimetre.
double cable_length_m(Place a, Place b, const RackLayout& layout);

}  // namespace weft::plan
