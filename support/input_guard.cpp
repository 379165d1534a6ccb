#include "support/input_guard.hpp"

#include <filesystem>
#include <mutex>
#include <optional>
#include <set>

#include "support/error.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

std::mutex inputs_mutex;
std::optional<std::multiset<fs::path>> inputs;

/// Calls `use` with the file's own path, if a guard lives and the file exists.
template <class Use>
void with_own_path(const std::string& path, const Use& use) {
  const std::scoped_lock lock(inputs_mutex);
  if (!inputs) return;
  std::error_code absent;
  const fs::path own = fs::canonical(path, absent);
  if (!absent) use(*inputs, own);
}

}  // namespace

InputGuard::InputGuard() {
  const std::scoped_lock lock(inputs_mutex);
  inputs.emplace();
}

InputGuard::~InputGuard() {
  const std::scoped_lock lock(inputs_mutex);
  inputs.reset();
}

void note_input(const std::string& path) {
  with_own_path(path, [](auto& read, const fs::path& own) { read.insert(own); });
}

void release_input(const std::string& path) {
  with_own_path(path, [](auto& read, const fs::path& own) { read.extract(own); });
}

void refuse_if_input(const std::string& path) {
  with_own_path(path, [&](const auto& read, const fs::path& own) {
    if (read.contains(own)) throw InputError(path, "is an input; write to another file");
  });
}

}  // namespace weft
