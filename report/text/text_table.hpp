// Plain text for terminals.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

using TextRow = std::vector<std::string>;

/// Pads cells into columns two blanks apart, each line starting with `indent`.
std::string text_table(const std::vector<TextRow>& rows, std::string_view indent = "");

/// Replaces control characters, so that a name from a file cannot drive the terminal. Keeps line feeds.
std::string printable(std::string_view text);

/// XML cannot hold control characters, U+FFFE, U+FFFF or bytes that are not UTF-8, even escaped.
std::string xml_characters(const std::string& text);

/// 12852 as "12,852".
std::string with_commas(std::uint64_t number);

}  // namespace weft
