// Paths that users write in JSON files.
#pragma once

#include <stdexcept>
#include <string>

#include "support/json_input.hpp"

namespace weft {

/// A scenario that meets this is skipped.
class CapturesAbsent : public std::runtime_error {
 public:
  CapturesAbsent() : std::runtime_error("WEFT_CAPTURES is not set") {}
};

/// The path is relative to the value's file, or starts with "${WEFT_CAPTURES}/".
std::string path_in(const JsonValue& value);

}  // namespace weft
