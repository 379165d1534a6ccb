#include "support/spelling.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>

#include <fmt/format.h>

namespace weft {
namespace {

constexpr std::size_t longest_word = 200;

/// Levenshtein's distance, ignoring case, with two letters that changed places as one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return std::tolower(static_cast<unsigned char>(a[i - 1])) ==
           std::tolower(static_cast<unsigned char>(b[j - 1]));
  };
  std::vector<std::size_t> row(b.size() + 1), above(row), two_above(row);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

bool may_misspell(std::string_view word, std::string_view name) {
  return edit_distance(word.substr(0, longest_word), name) <= std::min<std::size_t>(3, (name.size() + 1) / 3);
}

std::string suggest(std::string_view word, const std::vector<std::string_view>& names) {
  if (names.empty()) return "there is none to choose from";
  const auto distance = [&](std::string_view name) {
    return edit_distance(word.substr(0, longest_word), name);
  };
  const std::string_view nearest = std::ranges::min(names, {}, distance);
  if (may_misspell(word, nearest)) return fmt::format("did you mean '{}'?", nearest);
  return fmt::format("choose from {}", fmt::join(names, ", "));
}

}  // namespace weft
