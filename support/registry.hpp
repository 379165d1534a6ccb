// Look-up in registries: arrays of entries that have a `name`.
#pragma once

#include <string>
#include <string_view>

#include "support/error.hpp"

namespace weft {

template <class Registry>
std::string registered_names(const Registry& registry) {
  std::string names;
  for (const auto& entry : registry) names.append(names.empty() ? "" : ", ").append(entry.name);
  return names;
}

/// Throws an InputError that lists the choices when no entry has that name. `kind` is "engine" or the like.
template <class Registry>
const auto& find_registered(const Registry& registry, std::string_view name, std::string_view kind) {
  for (const auto& entry : registry) {
    if (entry.name == name) return entry;
  }
  throw InputError(fmt::format("unknown {} '{}'; choose from {}", kind, name, registered_names(registry)));
}

}  // namespace weft
