// The steps of a verdict that follow the pass over the routes. Each has a source file of its own.
#pragma once

#include "routing/verify/route_pass.hpp"
#include "routing/verify/verify.hpp"

namespace weft::verifier {

/// The loads, their bound and the bandwidth among the subject's hosts, whose routes have these totals.
Balance judge_balance(const Subject& subject, const RouteTotals& totals, const VerifyOptions& options);

/// Effective bisection bandwidth among the subject's hosts, whose routes have these totals.
Bandwidth bisection_bandwidth(const Subject& subject, const RouteTotals& totals,
                              const VerifyOptions& options);

/// Fills in all that the verdict says about deadlock and the certificate. `own` is the pass on own levels.
void judge_credit_loops(const Subject& subject, const RoutePass& own,
                        const std::optional<ChannelOrder>& certificate, Verdict& verdict);

/// The dependencies of multicast tables on SL 0, with each turn on its VL in any of `maps`: each once, under
/// the lowest group that makes it. The tables need not be trees: a cycle in them is a cycle of dependencies.
std::vector<Dependency> multicast_dependencies(const Fabric& fabric,
                                               const std::vector<MulticastGroup>& groups,
                                               std::initializer_list<const LaneMap*> maps);

/// A route among `routes` that makes this dependency, by its static ports if one does. The pass for `use`
/// must have found the dependency.
Dependency find_witness(const Subject& subject, Routes routes, LevelUse use, ChannelLane from,
                        ChannelLane to);

}  // namespace weft::verifier
