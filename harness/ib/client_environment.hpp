#pragma once

#include <string>

#include "support/processes.hpp"

namespace weft::ib {

/// The path of the preload library: beside the executable in a build tree, or below the prefix it is
/// installed in. Throws InputError if it is in neither place.
std::string find_preload_library();

/// What leads a libibumad program to the emulator behind `socket`. An empty `attach` is the server's default.
Environment client_environment(const std::string& socket, const std::string& attach = "");

}  // namespace weft::ib
