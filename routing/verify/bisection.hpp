#pragma once

#include "routing/verify/verify.hpp"

namespace weft {

/// Effective bisection bandwidth alone. `known` must hold `unreachable`, `faults` and `max_hops`.
Bandwidth bisection_bandwidth(const Fabric& fabric, const Routing& routing, const VerifyOptions& options,
                              const Verdict& known);

}  // namespace weft
