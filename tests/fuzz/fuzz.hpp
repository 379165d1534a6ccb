// What fuzz targets share. A target is a function of the input's bytes. It may throw InputError or
// JobFailure; any other exception is a finding. It runs on one thread, with the log silenced.
#pragma once

#include <string>
#include <string_view>

#include "support/text_input.hpp"

namespace weft::fuzz {

/// A file in memory, for readers that take a path. For a folder, use test::ScratchFolder.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view bytes);
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

 private:
  int descriptor_;
};

/// The bytes as a reader gets them from a file named "input": valid UTF-8.
TextFile text_file(std::string_view bytes);

/// Removes from `bytes` what comes before the first `separator`, or all, and returns it. The separator goes
/// too.
std::string_view take_until(std::string_view& bytes, char separator);

/// Whether a path in quotes might lead out of the folder of the file that has this text.
bool may_leave_folder(std::string_view text);

/// Makes a finding of a broken `promise`.
void require(bool holds, std::string_view promise);

}  // namespace weft::fuzz
