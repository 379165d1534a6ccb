#pragma once

#include <string>

#include "analysis/sweep/sweep.hpp"
#include "report/text/rendered.hpp"

namespace weft {

inline constexpr std::array sweep_file_names{"sweep.json", "runs.csv", "summary.csv", "single-failures.csv"};

/// Shows the `top` worst of each kind of single failure.
Rendered render(const sweep::SweepResult& result, unsigned top);
/// For one shard of several.
Rendered render(const sweep::SweepOutcome& outcome, const std::string& folder);
Rendered render(const sweep::JobArray& array);

/// Writes sweep.json, runs.csv, summary.csv and single-failures.csv: all of them, or none.
void write_sweep_files(const std::string& folder, const sweep::SweepResult& result, unsigned top);

}  // namespace weft
