// ibdiagnet2.far: each switch's port groups, and for each LID its static port, its state and its group.
#pragma once

#include "routing/formats/table_dump.hpp"

namespace weft::dumps {

/// Whether only such a file has this line.
bool marks_far_dump(std::string_view line);

/// Adds the groups to the tables that `dump` has, and the tables of any other switches. Throws InputError for
/// an unreadable row, a group that is not defined, and a switch that comes twice.
void read_far_dump(const std::string& path, TableDump& dump);

}  // namespace weft::dumps
