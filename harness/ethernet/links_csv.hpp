#pragma once

#include "discovery/ethernet/topology.hpp"
#include "support/text_input.hpp"

namespace weft::eth {

/// Reads another tool's links. The header names the columns device_a, port_a, device_b and port_b, in any
/// order and among others; a port may be blank, but its cell must be there.
Topology read_links_csv(TextFile file);

}  // namespace weft::eth
