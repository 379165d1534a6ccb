// The files of a run: where scenarios are found, and where reports may go.
#pragma once

#include <string>
#include <vector>

#include "harness/scenario.hpp"

namespace weft::harness {

/// Each argument is a scenario file, a folder of them (searched at every depth, in name order) or a fabric.
std::vector<Scenario> find_scenarios(const std::vector<std::string>& arguments);

/// Throws InputError now, and not after a long run, if `path` holds a scenario.
void require_report_path(const std::string& path);

}  // namespace weft::harness
