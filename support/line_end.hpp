#pragma once

#include <string_view>

namespace weft {

/// Whether the last line lacks its end, as in most files that are cut off.
constexpr bool ends_within_line(std::string_view text) {
  return !text.ends_with('\n') && !text.ends_with('\r');
}

}  // namespace weft
