#pragma once

#include "cli/command.hpp"
#include "harness/serving.hpp"

namespace weft::cli {

/// The flags that `serve` and `exec` share.
void declare_serve_options(const Command& command, harness::ServeOptions& options);

}  // namespace weft::cli
