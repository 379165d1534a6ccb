// The port counters in the section PM_INFO of ibdiagnet2.db_csv.
#pragma once

#include "support/text_input.hpp"

namespace weft::analysis {

bool has_pm_info(const TextFile& file);

/// That section as plain CSV, with each row on its old line. Counters become decimal, and those that a port
/// does not support become blank. Throws InputError if the section is cut off.
TextFile pm_info_table(TextFile file);

}  // namespace weft::analysis
