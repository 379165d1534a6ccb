#pragma once

#include "routing/verify/route_pass.hpp"
#include "routing/verify/verify.hpp"

namespace weft::verifier {

/// Effective bisection bandwidth among the subject's hosts, whose routes have these totals.
Bandwidth bisection_bandwidth(const Subject& subject, const RouteTotals& totals,
                              const VerifyOptions& options);

}  // namespace weft::verifier
