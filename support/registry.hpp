// Look-up in registries: arrays of entries that have a `name`.
#pragma once

#include <string>
#include <string_view>

#include "support/error.hpp"
#include "support/spelling.hpp"

namespace weft {

template <class Registry>
std::string registered_names(const Registry& registry) {
  std::string names;
  for (const auto& entry : registry) names.append(names.empty() ? "" : ", ").append(entry.name);
  return names;
}

/// Throws an InputError that suggests a name when no entry has that name. `kind` is "engine" or the like.
template <class Registry>
const auto& find_registered(const Registry& registry, std::string_view name, std::string_view kind) {
  std::vector<std::string_view> names;
  for (const auto& entry : registry) {
    if (entry.name == name) return entry;
    names.emplace_back(entry.name);
  }
  throw InputError(fmt::format("unknown {} '{}'; {}", kind, name, suggest(name, names)));
}

}  // namespace weft
