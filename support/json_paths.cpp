#include "support/json_paths.hpp"

#include <cstdlib>
#include <filesystem>

#include <fmt/core.h>

namespace weft {

std::string path_in(const JsonValue& value) {
  const std::string path = value.text();
  if (path.empty() || path.find('\0') != std::string::npos) value.expected("a path");
  for (const std::string_view prefix : {"${WEFT_CAPTURES}/", "$WEFT_CAPTURES/"}) {
    if (!path.starts_with(prefix)) continue;
    const char* captures = std::getenv("WEFT_CAPTURES");
    if (captures == nullptr || *captures == '\0') throw CapturesAbsent();
    return fmt::format("{}/{}", captures, path.substr(prefix.size()));
  }
  if (path.starts_with('$')) value.expected("a path; the only variable is a leading ${WEFT_CAPTURES}/");
  return std::filesystem::path(value.file_name()).parent_path() / path;
}

}  // namespace weft
