// Routes a design and loads it, whole and after failures.
#pragma once

#include "planning/requirements.hpp"
#include "routing/verify/deadlock_freedom.hpp"
#include "support/statistics.hpp"

namespace weft::plan {

/// Bandwidths are Gb/s for each adapter that sends. In a bisection, half send and half receive.
struct Performance {
  Estimate gbps;                 // over the bisections
  Estimate gbps_after_failures;  // over the seeds; an adapter that is cut off counts as 0
  double shift_gbps = 0;  // when each sends to the one a fixed number of places on; the worst number tried
  unsigned lanes = 0;
  unsigned max_hops = 0;           // cables between switches
  std::uint64_t unreachable = 0;   // ordered pairs of adapters
  ByLevelUse<bool> deadlock_free;  // between hosts; whole, and after each seed's failures
};

/// The bandwidth of the whole fabric under SSSP, which is quick and close to the default engine's.
double screen(const Fabric& fabric, const Requirements& needs);

/// Throws JobFailure if the engine cannot route the fabric, whole or damaged.
Performance measure(const Fabric& fabric, const Requirements& needs);

}  // namespace weft::plan
