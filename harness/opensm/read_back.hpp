// What OpenSM has programmed, and what it tells hosts.
#pragma once

#include "harness/opensm/manager_run.hpp"
#include "harness/opensm/settings.hpp"
#include "sim/ib/subnet.hpp"

namespace weft::opensm {

/// Asks the running manager for a path record of every route, from its own port of the emulator behind
/// `socket`, and enters the SLs of the part's routes in `levels`.
void read_levels(ManagerRun& manager, const std::string& socket, const Fabric& fabric, const Part& part,
                 PathLevels& levels);

/// Throws JobFailure unless OpenSM has reached each of the part's switches and has left every LID as it was.
void check_programmed(const ib::Subnet& subnet, const Part& part);

/// The devices' tables, read from their registers so that no route is needed. SL-to-VL tables that keep each
/// SL in use on the VL of its number are left out, as Weft's engines leave them out.
Routing read_tables(ib::Subnet& subnet, PathLevels levels);

}  // namespace weft::opensm
