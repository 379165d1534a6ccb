#pragma once

#include <optional>
#include <string>

namespace weft::test {

std::string source_path(const std::string& relative);
std::string build_path(const std::string& relative);

/// A file below $WEFT_CAPTURES; nothing when that folder is not given.
std::optional<std::string> capture_path(const std::string& relative);

/// A fresh folder, removed with all it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  std::string path(const std::string& name = "") const;
  /// Returns the new file's path.
  std::string write(const std::string& name, const std::string& bytes) const;
  std::string read(const std::string& name) const;

 private:
  std::string root_;
};

}  // namespace weft::test

/// Declares `variable` as the path of a capture, or skips the test.
#define CAPTURE_OR_SKIP(variable, relative)                                              \
  if (!::weft::test::capture_path(relative)) GTEST_SKIP() << "WEFT_CAPTURES is not set"; \
  const std::string variable = *::weft::test::capture_path(relative)
