#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tests/helpers/paths.hpp"

namespace weft::test {

struct Finished {
  int status;  // 128 + n when ended by signal n
  std::string out;
  std::string err;
};

/// A program found on PATH, started without a shell. Killed on destruction if it still runs.
class Process {
 public:
  explicit Process(std::vector<std::string> words);
  ~Process();

  std::string output_so_far() const { return folder_.read("out"); }
  int id() const { return id_; }
  void signal(int number) const;
  Finished wait();

 private:
  ScratchFolder folder_;
  int id_ = 0;
};

/// Polls for up to a minute.
bool eventually(const std::function<bool()>& condition);

Finished run_program(std::vector<std::string> words);
Finished run_weft(std::vector<std::string> arguments);

}  // namespace weft::test
