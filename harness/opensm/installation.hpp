// The OpenSM that this machine has.
#pragma once

#include <chrono>
#include <string>

namespace weft::opensm {

constexpr const char* timeout_variable = "WEFT_OPENSM_TIMEOUT";

struct Installation {
  std::string program;                    // an absolute path
  std::chrono::duration<double> timeout;  // for one run
};

/// Looks on PATH, then in the sbin folders. Throws InputError if there is none, or the time-out is no number.
Installation find_installation();

}  // namespace weft::opensm
