#pragma once

#include "routing/verify/sweep.hpp"

namespace weft::verifier {

/// A route among `routes` that arrives and makes this dependency, which the sweep for `use` must have found.
Dependency find_witness(const Subject& subject, Routes routes, LevelUse use, ChannelLane from,
                        ChannelLane to);

}  // namespace weft::verifier
