// What a buyer orders from, and an installer works from.
#pragma once

#include "planning/costing.hpp"
#include "support/output_folder.hpp"

namespace weft::plan {

constexpr std::array<const char*, 3> paper_names{"parts.csv", "cables.csv", "fabric.json"};

/// The files of `paper_names` and, if there are several phases, a parts list and a fabric for each.
std::vector<NamedText> papers_of(const Blueprint& blueprint, const Bill& bill, const std::string& name);

/// Writes them as one set, and removes those of further phases that an earlier plan left. Returns their
/// paths.
std::vector<std::string> write_papers(const std::string& folder, const std::vector<NamedText>& papers);

}  // namespace weft::plan
