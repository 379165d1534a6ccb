#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace weft {

/// Nothing unless all of `text` is one number that fits.
template <class Number>
std::optional<Number> whole_number(std::string_view text, int base = 10) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

}  // namespace weft
