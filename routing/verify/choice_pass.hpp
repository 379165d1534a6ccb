#pragma once

#include "routing/verify/route_pass.hpp"

namespace weft::verifier {

/// Adds what port groups allow beyond the static ports: dependencies, VLs, forwarding loops, losses and the
/// loads of an even split. With `Routes::Hosts`, only the routes to the subject's hosts are followed.
void count_choices(const PassInput& input, Routes routes, RouteTotals& totals);

}  // namespace weft::verifier
