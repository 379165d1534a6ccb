#include "support/terminal_text.hpp"

#include <re2/re2.h>

namespace weft {

std::string_view plain_text(std::string_view text, std::string& buffer) {
  const auto has = [&](std::string_view part) { return text.find(part) != std::string_view::npos; };
  if (!has("\x1b") && !has("\u00a0") && !has("\ufeff")) return text;
  static const RE2 unseen(R"(\x1b(?:\[[0-9;:?]*[A-Za-z~]|\][^\a\x1b\r\n]*(?:\a|\x1b\\)|\(B|[=>])|\x{feff})");
  static const RE2 no_break_space("\u00a0");
  buffer = text;
  RE2::GlobalReplace(&buffer, unseen, "");
  RE2::GlobalReplace(&buffer, no_break_space, " ");
  return buffer;
}

}  // namespace weft
