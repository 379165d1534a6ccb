#include "support/csv_output.hpp"

#include <csv.h>
#include <re2/re2.h>

namespace weft {

bool starts_formula(std::string_view text) { return text.find_first_of("=+-@\t\r") == 0; }

std::string csv_line(const std::vector<std::string>& cells) {
  static const RE2 number(R"(-\d+(\.\d+)?(e[-+]\d+)?)");
  std::string line;
  for (const std::string& given : cells) {
    if (&given != cells.data()) line += ',';
    const std::string cell = starts_formula(given) && !RE2::FullMatch(given, number) ? "'" + given : given;
    if (cell.find_first_of(",;\"\t\r\n") == std::string::npos && !cell.starts_with('#')) {
      line += cell;
      continue;
    }
    std::string quoted(csv_write(nullptr, 0, cell.data(), cell.size()), '\0');
    csv_write(quoted.data(), quoted.size(), cell.data(), cell.size());
    line += quoted;
  }
  return line + '\n';
}

}  // namespace weft
