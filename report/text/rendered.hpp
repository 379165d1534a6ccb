#pragma once

#include <string>

namespace weft {

/// A command's result in both forms; `--json` chooses which is printed.
struct Rendered {
  std::string text;
  std::string json;
};

/// What `--json` prints when a command fails: {"error": message}.
std::string error_json(const std::string& message);

}  // namespace weft
