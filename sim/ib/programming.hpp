// How the built-in subnet manager writes a routing into the devices.
#pragma once

#include "sim/ib/manager.hpp"

namespace weft::ib {

/// Replaces the LFTs, SL-to-VL tables and MFTs of the managed nodes. Lanes that a port lacks are folded, as
/// OpenSM folds them. Throws JobFailure, and writes nothing, if the MFTs are too small for a group.
void program_tables(Subnet& subnet, const ManagedFabric& managed, const Routing& routing);

}  // namespace weft::ib
