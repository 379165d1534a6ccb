#pragma once

#include "routing/verify/sweep.hpp"

namespace weft::verifier {

/// Fills in all that the verdict says about deadlock and the certificate. `own` is the sweep on own levels.
void judge_credit_loops(const Subject& subject, const Swept& own,
                        const std::optional<ChannelOrder>& certificate, Verdict& verdict);

}  // namespace weft::verifier
