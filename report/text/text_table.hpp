// Tables, lists and numbers, as all reports write them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

using TextRow = std::vector<std::string>;

/// Pads cells into columns two blanks apart, each line starting with `indent`.
std::string text_table(const std::vector<TextRow>& rows, std::string_view indent = "");

/// A heading with a count, then the first cases, or `all` of them, indented. Nothing if there are none.
std::string case_list(std::string_view heading, const std::vector<std::string>& cases, std::size_t shown,
                      bool all);

/// Replaces control characters, so that a name from a file cannot drive the terminal. Keeps line feeds.
std::string printable(std::string_view text);

/// XML cannot hold control characters, U+FFFE, U+FFFF or bytes that are not UTF-8, even escaped.
std::string xml_characters(const std::string& text);

/// 12852 as "12,852".
std::string with_commas(std::uint64_t number);

/// `convert(item)` for each item: lines of text, or the elements of a JSON list.
template <class Items, class Convert>
auto transformed(const Items& items, const Convert& convert) {
  std::vector<decltype(convert(*items.begin()))> list;
  list.reserve(items.size());
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

}  // namespace weft
