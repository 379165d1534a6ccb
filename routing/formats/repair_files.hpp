// The files of a repair. change-over.csv has a row `step,switch,lid,port` for each LFT entry that changes,
// and displaced-entries.csv a row `switch,lid,port` for each entry of the origin that is no longer in force.
#pragma once

#include <string>

#include "routing/change_over.hpp"
#include "routing/repair/origin.hpp"
#include "support/output_file.hpp"

namespace weft::dumps {

/// The verifier sorts all dependencies once for each step.
constexpr unsigned max_change_over_steps = 1000;

void write_change_over(OutputFile& file, const Fabric& fabric, const ChangeOver& change_over);

/// The rows may be in any order. Throws InputError for an entry that is listed twice, that the fabric lacks,
/// or whose port is not that of `tables`, the new ones.
ChangeOver read_change_over(const std::string& path, const Fabric& fabric, const ForwardingTables& tables);

void write_displaced(OutputFile& file, const Fabric& fabric, const std::vector<OriginEntry>& entries);
std::vector<OriginEntry> read_displaced(const std::string& path, const Fabric& fabric);

}  // namespace weft::dumps
