// A place to run another program, of which nothing outlives this one, however it ends.
#pragma once

#include <string>
#include <vector>

#include <sys/types.h>

#include "support/processes.hpp"

namespace weft::opensm {

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int number() const { return number_; }

 private:
  int number_;
};

/// A private folder and a process group. A small shell process leads the group. When this object goes or this
/// program dies, even by SIGKILL, the shell removes the folder and kills the group.
class Enclosure {
 public:
  Enclosure();
  Enclosure(const Enclosure&) = delete;
  Enclosure& operator=(const Enclosure&) = delete;
  ~Enclosure();

  /// Short enough to hold a Unix socket.
  const std::string& folder() const { return folder_; }
  pid_t group() const { return keeper_; }

 private:
  void close();

  Descriptor lifeline_;
  pid_t keeper_ = 0;
  std::string folder_;
};

/// A program that runs in an enclosure's folder, and is killed with this object. It gains no privileges and,
/// where the kernel has seccomp filters, cannot register with the driver of a real InfiniBand adapter.
class EnclosedProgram {
 public:
  /// `command` starts with an absolute path, and `environment` is all that it gets. Throws InputError if it
  /// cannot be run.
  EnclosedProgram(const Enclosure& enclosure, std::vector<std::string> command,
                  const Environment& environment);
  EnclosedProgram(const EnclosedProgram&) = delete;
  EnclosedProgram& operator=(const EnclosedProgram&) = delete;
  ~EnclosedProgram() { stop(); }

  /// For `poll`.
  int output() const { return output_.number(); }
  /// Waits for more of its standard output and error, and appends it; false at their end.
  bool read(std::string& text) const;
  /// Kills it unless it has ended, and says how it ended: "status 1" or "signal 11".
  std::string stop();

 private:
  Descriptor output_;
  pid_t process_ = 0;
};

}  // namespace weft::opensm
