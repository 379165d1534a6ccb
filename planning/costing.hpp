#pragma once

#include <vector>

#include "planning/floor.hpp"

namespace weft::plan {

struct PartCount {
  Part part;
  std::size_t count = 0;
  std::size_t for_growth = 0;  // besides `count`
};

struct Bill {
  std::vector<PartCount> parts;  // in the catalogue's order
  double cost = 0;               // of what is bought now
  double growth_cost = 0;
  double watts = 0;  // of all that is bought, now or later
  double longest_cable_m = 0;
  std::size_t moved_cables = 0;
  unsigned racks = 0;
};

struct Costing {
  FloorPlan floor;
  IdVector<CableId, CableOrder> cables;  // each with its length and, if it is bought, its part
  Bill bill;
};

/// Places the design and buys the cheapest cables and adapters that will do. Adapters are left out if the
/// catalogue has none. Throws JobFailure if it lacks a part, or a named cable is too short.
Costing cost(const Blueprint& blueprint, const Catalogue& catalogue, const RackLayout& layout);

}  // namespace weft::plan
