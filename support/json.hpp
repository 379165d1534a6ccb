// The JSON type, declared only. Sources that build or read values include <nlohmann/json.hpp> themselves.
#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

namespace weft {

using Json = nlohmann::ordered_json;

/// Indented text with a final newline. Bytes that are not UTF-8 become U+FFFD.
std::string json_text(const Json& value);

}  // namespace weft
