#pragma once

#include "analysis/judging.hpp"
#include "report/text/text_table.hpp"
#include "support/json.hpp"

namespace weft::report {

// These give nothing for a routing that replaces none.
void add_change_over_rows(std::vector<TextRow>& rows, const analysis::CheckedRouting& checked);
/// The loop that can form, channel by channel.
std::string change_over_details(const Fabric& fabric, const analysis::CheckedRouting& checked);
void add_change_over_json(Json& json, const Fabric& fabric, const analysis::CheckedRouting& checked);

}  // namespace weft::report
