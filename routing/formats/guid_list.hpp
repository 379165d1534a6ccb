#pragma once

#include <string>
#include <vector>

#include "topologies/fabric.hpp"

namespace weft::dumps {

/// In a list of switches, an adapter stands for the switch that it is on, as under OpenSM.
enum class Listed : std::uint8_t { Hosts, Switches };

/// Node or port GUIDs in hex, one a line, as OpenSM's --cn_guid_file takes them, or names. `#` starts a
/// comment. Warns of GUIDs that the fabric lacks, and throws InputError if it has none of them.
std::vector<Guid> read_guid_list(const std::string& path, const Fabric& fabric, Listed wanted);

}  // namespace weft::dumps
