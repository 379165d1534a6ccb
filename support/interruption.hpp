// Leaves nothing behind when a signal ends the program.
#pragma once

#include <string>

namespace weft {

/// For `main`. A signal that would end the program, such as INT, TERM, HUP or PIPE, first removes the paths
/// named below; one that is ignored stays so. A write past the file-size limit fails as on a full disk. No
/// file that is opened later takes the place of a closed standard stream.
void clean_up_when_interrupted();

/// While one exists on any thread, those signals are deferred. It may nest, and must not span anything slow.
class Uninterrupted {
 public:
  Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted();
};

/// `path` is a file, or a folder that holds only such files. Make it and call this in one `Uninterrupted`.
void remove_if_interrupted(const std::string& path);
void keep_if_interrupted(const std::string& path);

}  // namespace weft
