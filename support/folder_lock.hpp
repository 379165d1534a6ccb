#pragma once

#include <cstdint>
#include <string>

namespace weft {

/// Keeps other runs from writing to a folder, and a writer also keeps them from reading it. It blocks until
/// it has the lock. It does nothing if `folder` is not a folder, or its file system has no locks.
class FolderLock {
 public:
  enum class Access : std::uint8_t { Read, Write };

  FolderLock(const std::string& folder, Access access);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int descriptor_;
};

}  // namespace weft
