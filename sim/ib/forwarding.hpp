// How a management packet crosses the subnet: hop by hop, by its directed route or by the switches' tables.
#pragma once

#include <optional>

#include "sim/ib/subnet.hpp"

namespace weft::ib {

/// Carries `packet` from an end port and returns the port by which it enters its destination, or nothing if
/// it is dropped on the way. Counts it on every link, and leaves the sender's address in `packet.peer`.
std::optional<PortRef> forward(Subnet& subnet, PortRef from, Packet& packet);

/// Counts packets that the port has sent, and as many that it has received.
void count_round_trips(Port& port, std::uint64_t count);

}  // namespace weft::ib
