#pragma once

#include "discovery/ib/discovery.hpp"
#include "routing/routing.hpp"

namespace weft::ib {

/// There is a path record for every pair of ports.
constexpr std::size_t max_ports_for_path_levels = 8192;

/// The routing that is in force: each switch's own table, asked for by LID, and the level of every path from
/// the subnet administrator. Throws JobFailure if any part cannot be read.
Routing read_routing(Transport& transport, const Discovery& found, const RequestOptions& options = {});

}  // namespace weft::ib
