#pragma once

#include "support/text_input.hpp"
#include "topologies/draft.hpp"

namespace weft::formats {

/// Renames nodes by a map of `GUID "name"` lines, as infiniband-diags does: GUIDs are written as in C, a name
/// ends at the first quote or #, and the first line for a GUID wins. Warns if the map names no node.
void apply_node_name_map(TextFile map, FabricDraft& draft);

}  // namespace weft::formats
