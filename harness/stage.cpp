#include "harness/stage.hpp"

#include <array>

#include <fmt/core.h>

namespace weft {

std::string list_first(std::string_view heading, const std::vector<std::string>& entries) {
  constexpr std::size_t most = 10;
  std::string text;
  for (std::size_t i = 0; i < std::min(entries.size(), most); ++i)
    text += fmt::format("{}: {}\n", heading, entries[i]);
  return entries.size() > most ? fmt::format("{}{}: {} more\n", text, heading, entries.size() - most) : text;
}

std::span<const harness::StageKind> harness::stages() {
  static constexpr std::array registry{
#define WEFT_STAGE(name, by_default, needs_infiniband, summary) \
  StageKind{#name, by_default, needs_infiniband, summary, name##_stage},
#include "harness/stages.def"
#undef WEFT_STAGE
  };
  return registry;
}

}  // namespace weft
