#pragma once

#include "routing/verify/verify.hpp"

namespace weft::verifier {

/// The dependencies of the routing's multicast tables on SL 0, each once, under the lowest group that makes
/// it. The tables need not be trees: a cycle in them is a cycle of dependencies.
std::vector<Dependency> multicast_dependencies(const Fabric& fabric, const Routing& routing);

}  // namespace weft::verifier
