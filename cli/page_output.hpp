// How a command that takes --html ends, so that its page, its text and its exit status have one source.
#pragma once

#include "cli/command.hpp"
#include "report/page/page.hpp"

namespace weft::cli {

/// The page of a command that is about to end with `status`.
std::string page_of(const Console& console, const std::vector<page::Sheet>& sheets, ExitStatus status);
/// The same with one sheet, which gets the result's document.
std::string page_of(const Console& console, page::Sheet sheet, const Rendered& result, ExitStatus status);

/// Writes the page unless `html` is empty, prints the result, and returns `status`.
ExitStatus conclude(const Console& console, const Rendered& result, ExitStatus status,
                    const std::string& html, const std::function<page::Sheet()>& make_sheet);

}  // namespace weft::cli
