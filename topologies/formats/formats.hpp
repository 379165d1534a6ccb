// The members of each FabricFormat.
#pragma once

#include "topologies/format.hpp"

namespace weft {

bool is_ibnetdiscover_line(std::string_view line);
FabricDraft read_ibnetdiscover(TextFile file, const ReadOptions& options);
std::string write_ibnetdiscover(const Fabric& fabric);

}  // namespace weft
