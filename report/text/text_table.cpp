#include "report/text/text_table.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>
#include <unicode/unistr.h>

namespace weft {

std::string text_table(const std::vector<TextRow>& rows, std::string_view indent) {
  std::vector<std::size_t> widths;
  for (const TextRow& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i + 1 < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const TextRow& row : rows) {
    text += indent;
    for (std::size_t i = 0; i < row.size(); ++i) text += fmt::format("{:<{}}  ", row[i], widths[i]);
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string case_list(std::string_view heading, const std::vector<std::string>& cases, std::size_t shown,
                      bool all) {
  if (cases.empty()) return {};
  if (all || cases.size() <= shown + 1) shown = cases.size();
  std::string text = fmt::format("\n{}: {}\n", heading, with_commas(cases.size()));
  for (std::size_t i = 0; i < shown; ++i) text += fmt::format("  {}\n", cases[i]);
  if (shown < cases.size())
    text += fmt::format("  and {} more; --all lists them\n", with_commas(cases.size() - shown));
  return text;
}

std::string printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(
      result, [](unsigned char c) { return std::iscntrl(c) != 0 && c != '\n' && c != '\t'; }, '?');
  return result;
}

std::string xml_characters(const std::string& text) {
  std::string result;
  return icu::UnicodeString::fromUTF8(printable(text))
      .findAndReplace(u'\uFFFE', u'?')
      .findAndReplace(u'\uFFFF', u'?')
      .toUTF8String(result);
}

std::string with_commas(std::uint64_t number) { return fmt::format("{}", fmt::group_digits(number)); }

}  // namespace weft
