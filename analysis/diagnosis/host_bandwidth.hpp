#pragma once

#include <map>

#include "routing/routing.hpp"

namespace weft::diagnosis {

/// The mean Gbit/s of the flows from and to each host port, when every host sends to another at random. A
/// flow gets an equal share of its most crowded link, or 0 if it is lost. The draws depend on the seed and
/// the hosts' LIDs alone, so two routings, or two cablings, meet the same traffic.
std::map<PortRef, double> host_bandwidths(const Fabric& fabric, const Routing& routing, std::uint64_t seed);

}  // namespace weft::diagnosis
