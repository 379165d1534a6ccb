// Where the ranks of a measured OSU table ran. The output gives at most their number.
#pragma once

#include "sim/traffic/osu.hpp"

namespace weft::traffic {

/// The port of each rank, for each table. A table with more ranks than `hosts` has them in equal blocks on
/// these ports, or InputError is thrown. If a table of pairs has the bandwidth of fewer ports, that gives a
/// warning, and the table is placed on so many unless `hosts` is `certain`.
std::vector<std::vector<EndpointId>> placed_tables(const Network& network, std::span<const EndpointId> hosts,
                                                   std::span<const OsuTable> tables, bool certain);

}  // namespace weft::traffic
