#pragma once

#include <string>
#include <vector>

#include "topologies/fabric.hpp"

namespace weft {

/// Node or port GUIDs in hex, one a line, as OpenSM's --cn_guid_file takes them. `#` starts a comment.
/// Warns of GUIDs that the fabric lacks, and throws InputError if it has none of them.
std::vector<Guid> read_guid_list(const std::string& path, const Fabric& fabric);

}  // namespace weft
