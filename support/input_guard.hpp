// Keeps outputs from replacing inputs, whichever flag or file names them.
#pragma once

#include <string>

namespace weft {

/// While it lives, an OutputFile refuses to replace a file that has been read. One may live at a time.
class InputGuard {
 public:
  InputGuard();
  InputGuard(const InputGuard&) = delete;
  InputGuard& operator=(const InputGuard&) = delete;
  ~InputGuard();
};

/// Readers call it for each file that they open.
void note_input(const std::string& path);
/// Takes back one `note_input`: for a file that was only looked into, or is read to be extended.
void release_input(const std::string& path);
/// Throws InputError if `path` has been read under the present guard.
void refuse_if_input(const std::string& path);

}  // namespace weft
