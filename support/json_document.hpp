// What a JsonValue points into: all values of a file in one array, each followed by what it holds.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/json_input.hpp"

namespace weft {

struct JsonDocument {
  struct Slice {
    std::uint32_t start = 0;
    std::uint32_t size = 0;
  };
  enum class NumberForm : std::uint8_t { Natural, Negative, Real };

  struct Value {
    JsonValue::Kind kind{};
    NumberForm form{};
    std::uint32_t line = 0;
    std::uint32_t parent = 0;
    std::uint32_t end = 0;  // the first value after this one and all it holds
    Slice key;
    std::uint64_t bits = 0;  // a truth value, a number in its `form`, or a Slice
  };

  std::string_view view(Slice slice) const { return {characters.data() + slice.start, slice.size}; }

  std::string file_name;
  std::vector<Value> values;
  std::string characters;  // of all keys and texts
};

}  // namespace weft
