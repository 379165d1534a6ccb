#include "harness/stage.hpp"

#include <array>

namespace weft {

void StageSettings::allow_keys(std::vector<std::string_view> keys) const {
  keys.insert(keys.end(), {"stage", "name", "expect", "fails"});
  JsonValue::allow_keys(keys);
}

std::string StageSettings::optional_path(std::string_view key) const {
  const std::optional<JsonValue> value = find(key);
  return value ? path_in(*value) : "";
}

std::string list_first(std::string_view heading, const std::vector<std::string>& entries) {
  constexpr std::size_t most = 10;
  std::string text;
  for (std::size_t i = 0; i < std::min(entries.size(), most); ++i)
    text += fmt::format("{}: {}\n", heading, entries[i]);
  return entries.size() > most ? fmt::format("{}{}: {} more\n", text, heading, entries.size() - most) : text;
}

std::span<const Stage> stages() {
  static constexpr std::array registry{
#define WEFT_STAGE(name, function, by_default) Stage{name, by_default, function},
#include "harness/stages.def"
#undef WEFT_STAGE
  };
  return registry;
}

}  // namespace weft
