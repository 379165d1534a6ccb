#include "support/folder_lock.hpp"

#include <cerrno>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "support/log.hpp"

namespace weft {

FolderLock::FolderLock(const std::string& folder, Access access)
    : descriptor_(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  const int kind = access == Access::Write ? LOCK_EX : LOCK_SH;
  if (descriptor_ < 0 || ::flock(descriptor_, kind | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
  progress("waiting for another run to finish with " + folder);
  while (::flock(descriptor_, kind) != 0 && errno == EINTR) continue;
}

FolderLock::~FolderLock() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

}  // namespace weft
