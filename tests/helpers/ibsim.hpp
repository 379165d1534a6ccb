#pragma once

#include "tests/helpers/process.hpp"

namespace weft::test {

/// Runs OpenSM once on an ibsim of its own that serves the file `net`. Its log is "log" in `folder`; its
/// dumps and its cache are in "sm/". It runs on the node with the quoted id `host`, or else on the first.
Finished run_opensm_on_ibsim(const std::string& net, const ScratchFolder& folder,
                             std::vector<std::string> flags, const std::string& host = "");

}  // namespace weft::test
