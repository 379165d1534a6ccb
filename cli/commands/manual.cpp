#include "cli/command.hpp"
#include "cli/usage.hpp"

namespace weft::cli {

void declare_manual(const Command& weft) {
  const Command command =
      weft.subcommand("manual", "Print the manual page; with --json, every command and flag");
  command.examples("weft manual | man -l -\nweft manual --json");
  command.on_show({}, [weft] {
    return Rendered{manual_page(weft.usage(), version), usage_json(weft.usage())};
  });
}

}  // namespace weft::cli
