// What `weft report` says about a fabric.
#pragma once

#include "report/fabric_view.hpp"
#include "report/text/document.hpp"
#include "report/text/rendered.hpp"

namespace weft {

/// On a page it leaves out each routing's own document, which the map shows for the chosen routing.
Document fabric_report(const report::FabricView& view);

/// The same, after the news that a file of so many bytes was written.
Rendered render(const report::FabricView& view, const std::string& path, std::size_t bytes);

}  // namespace weft
