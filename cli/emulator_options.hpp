#pragma once

#include <vector>

#include "cli/command.hpp"
#include "sim/ib/emulator.hpp"

namespace weft::cli {

/// The flags of every command that emulates InfiniBand. Returns them, --no-sm first.
std::vector<Option> declare_emulator_options(const Command& command, ib::EmulatorOptions& options);

}  // namespace weft::cli
