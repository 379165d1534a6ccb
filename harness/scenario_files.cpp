#include "harness/scenario_files.hpp"

#include <algorithm>
#include <filesystem>

#include "support/error.hpp"
#include "support/input_guard.hpp"

namespace weft::harness {
namespace {

namespace fs = std::filesystem;

bool has_json_extension(const fs::path& path) {
  return path.extension() == ".json" || path.extension() == ".JSON";
}

/// Fabrics, rules and reports are JSON too, and may lie beside scenarios. They name their own format.
bool is_scenario(const JsonValue& file) {
  const std::optional<JsonValue> format = file.find("format");
  return !format || format->text() == scenario_format || file.find("fabric") || file.find("stages");
}

std::optional<JsonValue> scenario_in(const std::string& path) {
  if (!fs::is_regular_file(path)) return std::nullopt;
  const TextFile file = read_text_file(path);
  const std::size_t start = file.text.find_first_not_of(" \t\r\n");
  if (!has_json_extension(path) && (start == std::string::npos || file.text[start] != '{'))
    return std::nullopt;
  JsonValue root = parse_json(file);
  return is_scenario(root) ? std::optional(std::move(root)) : std::nullopt;
}

void add_folder(const std::string& folder, std::vector<Scenario>& scenarios) {
  std::vector<std::string> paths;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const bool hidden = entry->path().filename().string().starts_with('.');
    if (hidden || fs::exists(entry->path() / "CMakeCache.txt")) {
      entry.disable_recursion_pending();
    } else if (has_json_extension(entry->path()) && !entry->is_directory()) {
      paths.push_back(entry->path());
    }
  }
  std::ranges::sort(paths);
  const std::size_t before = scenarios.size();
  for (const std::string& path : paths) {
    std::optional<UnnotedReads> peek(std::in_place);
    const JsonValue file = read_json_file(path);
    peek.reset();
    if (!is_scenario(file)) continue;
    note_input(path);
    scenarios.push_back(read_scenario(file));
  }
  if (scenarios.size() == before) throw InputError(folder, "the folder holds no scenario (*.json)");
}

}  // namespace

std::vector<Scenario> find_scenarios(const std::vector<std::string>& arguments) {
  std::vector<Scenario> scenarios;
  for (const std::string& argument : arguments) {
    if (fs::is_directory(argument)) {
      add_folder(argument, scenarios);
    } else if (const std::optional<JsonValue> file = scenario_in(argument)) {
      scenarios.push_back(read_scenario(*file));
    } else {
      scenarios.push_back(default_scenario(argument));
    }
  }
  return scenarios;
}

void require_report_path(const std::string& path) {
  const UnnotedReads peek;
  try {
    const std::optional<JsonValue> file = scenario_in(path);
    if (!file || !(file->find("fabric") || file->find("stages"))) return;
  } catch (const InputError&) {
    return;  // it is not even JSON
  }
  throw InputError(path, "this looks like a scenario; a report will not be written over it");
}

}  // namespace weft::harness
