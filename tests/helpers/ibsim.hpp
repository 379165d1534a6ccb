#pragma once

#include "tests/helpers/process.hpp"

namespace weft::test {

/// An ibsim that serves the file `net` on a socket of its own. `folder` must outlive it.
class Ibsim {
 public:
  Ibsim(const std::string& net, const ScratchFolder& folder);

  /// Runs a tool in the folder, on the node with the quoted id `host`, or else on the first.
  Finished run(std::vector<std::string> words, const std::string& host = "") const;

 private:
  const ScratchFolder& folder_;
  std::string socket_;
  Process process_;
};

/// Runs OpenSM once on an ibsim of its own that serves the file `net`. Its log is "log" in `folder`; its
/// dumps and its cache are in "sm/".
Finished run_opensm_on_ibsim(const std::string& net, const ScratchFolder& folder,
                             std::vector<std::string> flags, const std::string& host = "");

}  // namespace weft::test
