#pragma once

#include <string>
#include <string_view>

namespace weft {

/// Text as a screen shows it: without a terminal's colour and title codes, or the byte-order marks of joined
/// files, and with blanks for the no-break spaces of a web page. Returns `text` itself or a view of `buffer`.
std::string_view plain_text(std::string_view text, std::string& buffer);

}  // namespace weft
