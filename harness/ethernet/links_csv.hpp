#pragma once

#include "discovery/ethernet/topology.hpp"
#include "support/text_input.hpp"

namespace weft::eth {

/// Reads another tool's links. The header names the columns device_a, port_a, device_b and port_b, in any
/// order and among others; the separator is the header's comma, semicolon or tab.
Topology read_links_csv(TextFile file);

}  // namespace weft::eth
