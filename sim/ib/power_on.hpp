// What an emulated device can do, and what its registers hold before a subnet manager has written to them.
#pragma once

#include "sim/ib/subnet.hpp"

namespace weft::ib {

namespace capacity {
constexpr unsigned linear_entries = max_unicast_lid + 1, multicast_entries = 1024, p_keys = 64,
                   enforced_p_keys = 32, guids = 8;
}

/// Each port supports the rate of its cable in the design, and those below. Ports have 8 data lanes, or 15
/// if `lanes` is more than 8. No cable is plugged in yet.
Device power_on(const Fabric& design, NodeId id, unsigned lanes);

}  // namespace weft::ib
