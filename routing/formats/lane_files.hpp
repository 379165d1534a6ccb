// Path levels and SL-to-VL tables in the forms that ibdmchk reads and OpenSM dumps.
#pragma once

#include <string>

#include "routing/formats/table_readers.hpp"
#include "routing/lane_map.hpp"
#include "routing/unknown_levels.hpp"

namespace weft::dumps {

/// Rows of `0xNODE_GUID DLID SL`, or blocks headed `Channel Adapter 0xPORT_GUID, ...` or `Switch 0x...` with
/// rows of `0xDLID : SL`. A pair without a row has level 0. So has one whose SL is `unknown`, which is
/// also added to `unknown`. Both give a warning.
PathLevels read_path_levels(const std::string& path, const Fabric& fabric, const LidTranslation& lids = {},
                            UnknownLevels* unknown = nullptr);

/// Rows of `0xNODE_GUID IN OUT` and eight bytes with a lane in each hex digit, or opensm-sl2vl.dump.
/// Ports without a row keep `default_lane_table`.
LaneMap read_lane_map(const std::string& path, const Fabric& fabric);

}  // namespace weft::dumps
