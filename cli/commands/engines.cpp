#include "cli/command.hpp"
#include "report/text/engine_list.hpp"
#include "routing/peers.hpp"

namespace weft::cli {

void declare_engines(const Command& weft) {
  const Command command = weft.subcommand("engines", "List the routing engines");
  command.examples("  weft engines");
  command.on_show({}, [] { return render(engines_with_peers()); });
}

}  // namespace weft::cli
