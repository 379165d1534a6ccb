#include "cli/command.hpp"
#include "cli/usage.hpp"

namespace weft::cli {

void declare_manual(const Command& weft) {
  const Command command =
      weft.subcommand("manual", "Print the manual page; with --json, every command and flag");
  command.examples("weft manual | man -l -\nweft manual --json");
  command.on_run({}, [weft](const Console& console) {
    console.show({manual_page(weft.usage()), usage_json(weft.usage())});
    return ExitStatus::Fine;
  });
}

}  // namespace weft::cli
