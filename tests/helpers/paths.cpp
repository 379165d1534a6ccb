#include "tests/helpers/paths.hpp"

#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include "support/output_file.hpp"
#include "support/text_input.hpp"

namespace weft::test {

std::string source_path(const std::string& relative) { return WEFT_SOURCE_DIR "/" + relative; }
std::string build_path(const std::string& relative) { return WEFT_BUILD_DIR "/" + relative; }

std::optional<std::string> capture_path(const std::string& relative) {
  const char* folder = std::getenv("WEFT_CAPTURES");
  if (folder == nullptr || *folder == '\0') return std::nullopt;
  return std::filesystem::absolute(folder) / relative;
}

ScratchFolder::ScratchFolder() : root_(std::filesystem::temp_directory_path() / "weft-test-XXXXXX") {
  if (::mkdtemp(root_.data()) == nullptr) throw std::runtime_error("cannot make " + root_);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

std::string ScratchFolder::path(const std::string& name) const {
  return name.empty() ? root_ : root_ + "/" + name;
}

std::string ScratchFolder::write(const std::string& name, const std::string& bytes) const {
  std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
  write_file(path(name), bytes);
  return path(name);
}

std::string ScratchFolder::read(const std::string& name) const { return read_text_file(path(name)).text; }

}  // namespace weft::test
