#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft {

bool may_misspell(std::string_view word, std::string_view name);

/// Advice on an unknown word: "did you mean 'lanes'?" if one name is close, else "choose from a, b".
std::string suggest(std::string_view word, const std::vector<std::string_view>& names);

}  // namespace weft
