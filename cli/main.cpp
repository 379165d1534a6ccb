#include "cli/command.hpp"
#include "harness/opensm/engines.hpp"
#include "support/interruption.hpp"

namespace weft::cli {

#define WEFT_COMMAND(name) void declare_##name(const Command& weft);
#include "cli/commands.def"
#undef WEFT_COMMAND

const char* const version = WEFT_VERSION;

static void declare_commands(const Command& weft) {
  opensm::add_engines();
#define WEFT_COMMAND(name) declare_##name(weft);
#include "cli/commands.def"
#undef WEFT_COMMAND
  weft.examples(
      "weft run torus:dims=4x4,hosts=2\n"
      "weft route site.txt --out tables\n"
      "weft exec site.txt -- iblinkinfo\n"
      "weft route --help");
  weft.notes(
      "Every command takes --help, --json and --threads N. The exit status is 0 when all is well, 1 when a "
      "verdict or an expectation fails, and 2 for bad input.");
}

}  // namespace weft::cli

int main(int argc, char** argv) {
  weft::clean_up_when_interrupted();
  return static_cast<int>(weft::cli::Command::execute(argc, argv, weft::cli::declare_commands));
}
