#include "support/csv_output.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <re2/re2.h>

namespace weft {

bool starts_formula(std::string_view text) { return text.find_first_of("=+-@\t\r") == 0; }

std::string csv_line(const std::vector<std::string>& cells) {
  static const RE2 number(R"(-\d+(\.\d+)?(e[-+]\d+)?)");
  std::string line;
  for (const std::string& given : cells) {
    if (&given != cells.data()) line += ',';
    const std::string cell = starts_formula(given) && !RE2::FullMatch(given, number) ? "'" + given : given;
    const bool plain = cell.find_first_of(",;\"\t\r\n") == std::string::npos && !cell.starts_with('#');
    line += plain ? cell : '"' + boost::replace_all_copy(cell, "\"", "\"\"") + '"';
  }
  return line + '\n';
}

}  // namespace weft
