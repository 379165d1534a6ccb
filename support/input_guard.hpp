// Keeps outputs from replacing inputs or each other, whichever flag or file names them.
#pragma once

#include <string>

namespace weft {

/// The functions below do nothing unless an InputGuard exists. Only one may exist at a time.
class InputGuard {
 public:
  InputGuard();
  InputGuard(const InputGuard&) = delete;
  InputGuard& operator=(const InputGuard&) = delete;
  ~InputGuard();
};

/// While it exists, this thread's reads are not noted: for a file that is only probed, or is to be extended.
class UnnotedReads {
 public:
  UnnotedReads();
  UnnotedReads(const UnnotedReads&) = delete;
  UnnotedReads& operator=(const UnnotedReads&) = delete;
  ~UnnotedReads();
};

/// For each file that will be written, before work starts. Throws InputError for one that is noted already.
void note_output(const std::string& path);
/// Readers call it for each file that they open. Throws InputError for an output.
void note_input(const std::string& path);
/// Throws InputError if `path` has been read.
void refuse_if_input(const std::string& path);

}  // namespace weft
