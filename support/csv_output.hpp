#pragma once

#include <string>
#include <vector>

namespace weft {

/// One row with its line feed, quoted as RFC 4180 asks. A cell that a spreadsheet would take for a formula
/// gets a leading apostrophe, which `read_csv` removes.
std::string csv_line(const std::vector<std::string>& cells);

}  // namespace weft
