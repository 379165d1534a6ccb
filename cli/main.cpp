#include "cli/command.hpp"
#include "support/interruption.hpp"

namespace weft::cli {

#define WEFT_COMMAND(name) void declare_##name(const Command& weft);
#include "cli/commands.def"
#undef WEFT_COMMAND

static void declare_commands(const Command& weft) {
#define WEFT_COMMAND(name) declare_##name(weft);
#include "cli/commands.def"
#undef WEFT_COMMAND
}

}  // namespace weft::cli

int main(int argc, char** argv) {
  weft::clean_up_when_interrupted();
  return static_cast<int>(weft::cli::Command::execute(argc, argv, WEFT_VERSION, weft::cli::declare_commands));
}
