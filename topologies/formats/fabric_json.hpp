// What the reader and the writer of Weft's own fabric file share.
#pragma once

#include <string_view>

#include "support/json_input.hpp"
#include "topologies/identifiers.hpp"

namespace weft::formats {

constexpr std::string_view fabric_json_format = "weft-fabric";
constexpr unsigned fabric_json_version = 1;

/// Hex text that starts with 0x, or nothing.
std::optional<Guid> parse_guid_text(std::string_view text);
/// Throws InputError unless the value is such a text.
Guid read_guid_value(const JsonValue& value);

}  // namespace weft::formats
