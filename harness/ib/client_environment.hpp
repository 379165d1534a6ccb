#pragma once

#include <string>

#include "support/processes.hpp"

namespace weft::ib {

/// The variables that connect a libibumad program to the emulator behind `socket`. An empty `attach` is the
/// server's default. Throws InputError if the preload library is not found.
Environment client_environment(const std::string& socket, const std::string& attach = "");

}  // namespace weft::ib
