#include "support/input_guard.hpp"

#include <filesystem>
#include <mutex>
#include <optional>
#include <set>

#include "support/error.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

struct Noted {
  std::set<fs::path> inputs;
  std::set<fs::path> outputs;
};

std::mutex noted_mutex;
std::optional<Noted> noted;
thread_local unsigned unnoted_depth = 0;

/// Calls `use` with the file's canonical path, if a guard exists.
template <class Use>
void with_own_path(const std::string& path, const Use& use) {
  const std::scoped_lock lock(noted_mutex);
  std::error_code error;
  if (!noted || path.empty()) return;
  const fs::path own = fs::weakly_canonical(fs::absolute(path, error), error);
  if (!error) use(own);
}

[[noreturn]] void refuse_input(const std::string& path) {
  throw InputError(path, "is an input; write to another file");
}

}  // namespace

InputGuard::InputGuard() {
  const std::scoped_lock lock(noted_mutex);
  noted.emplace();
}

InputGuard::~InputGuard() {
  const std::scoped_lock lock(noted_mutex);
  noted.reset();
}

UnnotedReads::UnnotedReads() { ++unnoted_depth; }
UnnotedReads::~UnnotedReads() { --unnoted_depth; }

void note_output(const std::string& path) {
  with_own_path(path, [&](const fs::path& own) {
    if (!noted->outputs.insert(own).second)
      throw InputError(path, "is named for two outputs; give each its own file");
  });
}

void note_input(const std::string& path) {
  if (std::error_code absent; unnoted_depth > 0 || !fs::exists(path, absent)) return;
  with_own_path(path, [&](const fs::path& own) {
    noted->inputs.insert(own);
    if (noted->outputs.contains(own)) refuse_input(path);
  });
}

void refuse_if_input(const std::string& path) {
  with_own_path(path, [&](const fs::path& own) {
    if (noted->inputs.contains(own)) refuse_input(path);
  });
}

}  // namespace weft
