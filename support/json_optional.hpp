#pragma once

#include <optional>

#include <nlohmann/json.hpp>

#include "support/json.hpp"

namespace weft {

/// The value, or null for an empty optional.
template <class T>
Json or_null(const T& value) {
  return value;
}
template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

}  // namespace weft
