#pragma once

#include "routing/routing.hpp"

namespace weft::algorithms::weave {

/// A finished routing, and the figures by which the engine chooses among several.
struct RatedRouting {
  Routing routing;
  unsigned lanes = 1;
  double hops = 0;  // this and the next are of the routes to the hosts' base LIDs
  float peak = 0;
};

}  // namespace weft::algorithms::weave
