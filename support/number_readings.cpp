#include "support/number_readings.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>

#include <re2/re2.h>

#include "support/whole_number.hpp"

namespace weft {

NumberReadings number_readings(std::string text) {
  static const RE2 decoration(R"(\p{Sc}|[\pZ'\x{2019}](\d{3})\b|^\pZ+|\pZ+\p{Sc}$|^\+)");
  static const RE2 with_point(R"( ?-?([1-9]\d{0,2}(,\d{3})+|\d*)(\.\d*)?([eE][-+]?\d+)?)");
  static const RE2 with_comma(R"( ?-?([1-9]\d{0,2}(\.\d{3})+|\d*)(,\d*)?([eE][-+]?\d+)?)");
  if (const auto whole = whole_number<std::uint64_t>(text))
    return {static_cast<double>(*whole), static_cast<double>(*whole)};
  if (text.find_first_not_of("0123456789.,") != std::string::npos)
    RE2::GlobalReplace(&text, decoration, "\\1");
  const auto read = [&](const RE2& form, char group) -> std::optional<double> {
    if (!RE2::FullMatch(text, form)) return std::nullopt;
    std::string plain = text;
    std::erase_if(plain, [&](char c) { return c == group || c == ' '; });
    std::ranges::replace(plain, ',', '.');
    double value = 0;
    const bool parsed = std::from_chars(plain.data(), plain.data() + plain.size(), value).ec == std::errc();
    return parsed ? std::optional(value) : std::nullopt;
  };
  return {read(with_point, ','), read(with_comma, '.')};
}

}  // namespace weft
