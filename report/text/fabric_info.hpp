#pragma once

#include <string>

#include "report/text/rendered.hpp"
#include "topologies/graph/summary.hpp"

namespace weft {

/// The text shows a few cases of each anomaly unless `all`; the JSON has every one.
Rendered render(const graphs::FabricSummary& summary, bool all);

/// Says that a fabric was written to `path`.
Rendered render_written(const Fabric& fabric, const std::string& format, const std::string& path);
/// A fabric file for standard output.
Rendered render_file_text(std::string text, const std::string& format);

}  // namespace weft
