#pragma once

#include "topologies/distances.hpp"
#include "topologies/fabric.hpp"

namespace weft::plan {

/// Each switch's hops from the nearest leaf; `no_tier` if it reaches none. Unlike `switch_tiers`, it takes a
/// spine with a few service hosts for a spine, and a leaf that still has no hosts for a leaf.
IdVector<SwitchId, unsigned> switch_levels(const Fabric& fabric);

}  // namespace weft::plan
