#include "harness/stage.hpp"

#include <array>
#include <cstdlib>
#include <filesystem>

namespace weft {

void StageSettings::allow_keys(std::vector<std::string_view> keys) const {
  keys.insert(keys.end(), {"stage", "name", "expect", "fails"});
  JsonValue::allow_keys(keys);
}

std::string StageSettings::optional_path(std::string_view key) const {
  const std::optional<JsonValue> value = find(key);
  return value ? scenario_path(*value) : "";
}

std::string list_first(std::string_view heading, const std::vector<std::string>& entries) {
  constexpr std::size_t most = 10;
  std::string text;
  for (std::size_t i = 0; i < std::min(entries.size(), most); ++i)
    text += fmt::format("{}: {}\n", heading, entries[i]);
  return entries.size() > most ? fmt::format("{}{}: {} more\n", text, heading, entries.size() - most) : text;
}

std::string scenario_path(const JsonValue& value) {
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

std::span<const Stage> stages() {
  static constexpr std::array registry{
#define WEFT_STAGE(name, function, by_default) Stage{name, by_default, function},
#include "harness/stages.def"
#undef WEFT_STAGE
  };
  return registry;
}

}  // namespace weft
