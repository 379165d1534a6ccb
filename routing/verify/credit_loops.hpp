#pragma once

#include "routing/verify/route_pass.hpp"

namespace weft::verifier {

/// Fills in all that the verdict says about deadlock and the certificate. `own` is the pass on own levels.
void judge_credit_loops(const Subject& subject, const RoutePass& own,
                        const std::optional<ChannelOrder>& certificate, Verdict& verdict);

}  // namespace weft::verifier
