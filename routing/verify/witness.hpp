#pragma once

#include "routing/verify/route_pass.hpp"

namespace weft::verifier {

/// A route among `routes` that arrives and makes this dependency, which the pass for `use` must have found.
Dependency find_witness(const Subject& subject, Routes routes, LevelUse use, ChannelLane from,
                        ChannelLane to);

}  // namespace weft::verifier
