#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "report/text/text_table.hpp"

namespace weft {

/// A heading with a count, then the first cases, or `all` of them, indented. Nothing if there are none.
inline std::string case_list(std::string_view heading, const std::vector<std::string>& cases,
                             std::size_t shown, bool all) {
  if (cases.empty()) return {};
  if (all || cases.size() <= shown + 1) shown = cases.size();
  std::string text = fmt::format("\n{}: {}\n", heading, with_commas(cases.size()));
  for (std::size_t i = 0; i < shown; ++i) text += fmt::format("  {}\n", cases[i]);
  if (shown < cases.size())
    text += fmt::format("  and {} more; --all lists them\n", with_commas(cases.size() - shown));
  return text;
}

}  // namespace weft
