#pragma once

#include "routing/verify/route_pass.hpp"
#include "routing/verify/verify.hpp"

namespace weft::verifier {

/// Among the subject's hosts, whose routes have these totals.
Balance judge_balance(const Subject& subject, const RouteTotals& totals, const VerifyOptions& options);

}  // namespace weft::verifier
