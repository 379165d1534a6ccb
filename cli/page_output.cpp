#include "cli/page_output.hpp"

#include "support/output_file.hpp"

namespace weft::cli {

std::string page_of(const Console& console, const std::vector<page::Sheet>& sheets, ExitStatus status) {
  return page::html_page(sheets, {static_cast<int>(status), *console.warnings});
}

std::string page_of(const Console& console, page::Sheet sheet, const Rendered& result, ExitStatus status) {
  sheet.document = *result.document;
  return page_of(console, {std::move(sheet)}, status);
}

ExitStatus conclude(const Console& console, const Rendered& result, ExitStatus status,
                    const std::string& html, const std::function<page::Sheet()>& make_sheet) {
  if (!html.empty()) write_file(html, page_of(console, make_sheet(), result, status));
  console.show(result);
  return status;
}

}  // namespace weft::cli
