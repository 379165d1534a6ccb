#include "support/output_file.hpp"

#include <atomic>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/error.hpp"
#include "support/input_guard.hpp"
#include "support/interruption.hpp"

namespace weft {
namespace {

constexpr std::size_t buffer_bytes = 1 << 20;
std::atomic<unsigned> temporaries_made;

bool is_standard_output(const struct stat& file) {
  struct stat output {};
  return ::fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == file.st_dev && output.st_ino == file.st_ino;
}

/// Hidden, so that no reader of the folder takes it up, and short enough whatever the target's name.
std::string temporary_beside(const std::filesystem::path& target) {
  return target.parent_path() / fmt::format(".{}.part-{}-{}", target.filename().string().substr(0, 200),
                                            ::getpid(), temporaries_made++);
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)), target_(path_) {
  struct stat earlier {};
  const bool exists = ::stat(path_.c_str(), &earlier) == 0;
  if (exists && is_standard_output(earlier)) {
    descriptor_ = ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  } else if (exists && !S_ISREG(earlier.st_mode)) {
    descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    if (exists && ::faccessat(AT_FDCWD, path_.c_str(), W_OK, AT_EACCESS) != 0) fail();
    refuse_if_input(path_);
    if (exists) target_ = std::filesystem::canonical(path_);
    const Uninterrupted section;
    // A killed run in a container, where process numbers repeat, may have left this name.
    while (descriptor_ < 0) {
      temporary_ = temporary_beside(target_);
      descriptor_ = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                           exists ? earlier.st_mode & 0777 : 0666);
      if (descriptor_ < 0 && errno != EEXIST) fail();
    }
    remove_if_interrupted(temporary_);
    if (exists) ::fchmod(descriptor_, earlier.st_mode & 0777);  // the umask may have taken bits away
  }
  if (descriptor_ < 0) fail();
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (temporary_.empty()) return;
  ::unlink(temporary_.c_str());
  keep_if_interrupted(temporary_);
}

void OutputFile::write(std::string_view text) {
  if (digest_ != nullptr) digest_->add(text);
  buffer_ += text;
  if (buffer_.size() >= buffer_bytes) flush();
}

void OutputFile::flush() {
  for (std::string_view rest = buffer_; !rest.empty();) {
    const ssize_t written = ::write(descriptor_, rest.data(), rest.size());
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) rest.remove_prefix(written);
  }
  buffer_.clear();
}

void OutputFile::finish() {
  if (!temporary_.empty()) refuse_if_input(path_);  // it may have been read since it was opened
  if (descriptor_ < 0) return;
  flush();
  buffer_.shrink_to_fit();
  if (::close(std::exchange(descriptor_, -1)) != 0) fail();
}

void OutputFile::commit() {
  finish();
  if (temporary_.empty()) return;
  if (::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  keep_if_interrupted(std::exchange(temporary_, {}));
}

void OutputFile::fail() const {
  throw InputError(path_, fmt::format("cannot write: {}", std::strerror(errno)));
}

void write_file(const std::string& path, std::string_view text) {
  OutputFile file(path);
  file.write(text);
  file.commit();
}

}  // namespace weft
