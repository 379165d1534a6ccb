// A routing in the files that OpenSM dumps, and that `opensm -R file` and ibdmchk read.
#pragma once

#include <cstdint>

#include "routing/routing.hpp"
#include "routing/unknown_levels.hpp"
#include "support/output_file.hpp"

namespace weft::dumps {

/// opensm-lfts.dump. Rows name the port GUID, so OpenSM finds a destination whose LID has changed.
void write_lfts(OutputFile& file, const Fabric& fabric, const ForwardingTables& tables);

/// opensm.fdbs, with the hops that each entry takes and whether that is the least possible.
void write_fdbs(OutputFile& file, const Fabric& fabric, const ForwardingTables& tables);

/// ibdiagnet2.far. An entry with a group has the state HBF under hashing, and otherwise Free.
void write_far(OutputFile& file, const Fabric& fabric, const Routing& routing);

/// opensm.mcfdbs. It is empty without groups, but ibdmchk needs it even then.
void write_mcfdbs(OutputFile& file, const Fabric& fabric, const std::vector<MulticastGroup>& groups);

/// opensm.slvl in ibdmchk's form, with a row for each pair of cabled ports, as ibdmchk assumes none. Other
/// nodes than switches have rows only if one of them departs from the default.
void write_lane_map(OutputFile& file, const Fabric& fabric, const LaneMap& lanes);

/// OpenSM's cache of LIDs: each port's GUID, with its first and last LID.
std::string write_guid2lid(const Fabric& fabric);

/// Past this many pairs of node and LID, opensm.psl leaves out the rows of level 0, with a warning.
constexpr std::uint64_t max_full_psl_rows = 50'000'000;

/// opensm.psl. It is keyed by node, so this throws JobFailure if the ports of one node differ in a level.
/// A row says `unknown` in the place of its level if that holds for one of the node's ports.
void write_path_levels(OutputFile& file, const Fabric& fabric, const PathLevels& levels,
                       const UnknownLevels& unknown = {}, std::uint64_t max_full_rows = max_full_psl_rows);

}  // namespace weft::dumps
