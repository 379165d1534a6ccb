// Links as CSV: a result to keep, the links that a site expects, or those that another tool found.
#pragma once

#include <span>

#include "discovery/ethernet/topology.hpp"
#include "support/text_input.hpp"

namespace weft::eth {

/// The header names the columns device_a, port_a, device_b and port_b, in any order and among others; a port
/// may be blank, but its cell must be there. A link that is listed again in the same words, from either end,
/// counts once.
Topology read_links_csv(TextFile file);

/// Only the ends of the links, and whether they are down.
std::string links_csv(std::span<const Link> links);
/// Also the kinds of the devices, and each link's segment, VLANs and rules.
std::string topology_csv(const Topology& topology);

/// The rules that found the link, each once.
std::vector<std::string> rules_of(const Link& link);

}  // namespace weft::eth
