// The agent that reads and clears a node's port counters.
#pragma once

#include "sim/ib/subnet.hpp"

namespace weft::ib {

/// Turns a performance management request into its response.
void answer_performance(Subnet& subnet, PortRef arrival, Mad& mad);

}  // namespace weft::ib
