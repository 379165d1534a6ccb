#pragma once

#include "routing/verify/exits.hpp"
#include "routing/verify/turns.hpp"

namespace weft::verifier {

/// A route among `routes` that arrives and makes this dependency, which the sweep must have found.
Route find_witness(const Fabric& fabric, const Routing& routing, const LaneMap& lanes, const Exits& exits,
                   Routes routes, ChannelLane from, ChannelLane to);

}  // namespace weft::verifier
