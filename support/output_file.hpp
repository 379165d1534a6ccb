#pragma once

#include <string>
#include <string_view>

#include "support/digest.hpp"

namespace weft {

/// A file that appears whole, on `commit`, or not at all; what was there before stays until then.
/// A device, a pipe or standard output is written to directly. A failure is an InputError naming the file.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view text);
  /// Adds all that is written from now on to `digest`, which must outlive the writing.
  void keep_digest(Digest& digest) { digest_ = &digest; }

  /// Ends writing. Finish every file of a set before committing any, so that a full disk replaces none.
  void finish();
  void commit();

 private:
  void flush();
  [[noreturn]] void fail() const;

  std::string path_;
  std::string target_;     // `path_` with links followed
  std::string temporary_;  // empty when writing directly, and once committed
  std::string buffer_;
  Digest* digest_ = nullptr;
  int descriptor_ = -1;
};

void write_file(const std::string& path, std::string_view text);

}  // namespace weft
