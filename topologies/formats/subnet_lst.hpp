// opensm-subnet.lst and ibdiagnet.lst: one line for each cable from each end, with every number in hex.
#pragma once

#include "topologies/format.hpp"

namespace weft::formats {

/// As OpenSM dumps it and ibdmchk reads it. The format has no LMC and no place for a node without cables.
std::string write_subnet_lst(const Fabric& fabric);

bool is_subnet_lst_line(std::string_view line);
FabricDraft read_subnet_lst(TextFile file, const ReadOptions& options);

}  // namespace weft::formats
