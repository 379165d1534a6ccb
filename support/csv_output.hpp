#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// Whether a spreadsheet would take the cell for a formula.
bool starts_formula(std::string_view text);

/// One row with its line feed, quoted as RFC 4180 asks. A cell that starts a formula gets a leading
/// apostrophe, which `read_csv` removes.
std::string csv_line(const std::vector<std::string>& cells);

}  // namespace weft
