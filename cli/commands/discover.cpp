#include "cli/command.hpp"

namespace weft::cli {

void declare_discover_ib(const Command& discover);
void declare_discover_eth(const Command& discover);

void declare_discover(const Command& weft) {
  const Command discover = weft.subcommand("discover", "Discover a network from its management packets");
  declare_discover_ib(discover);
  declare_discover_eth(discover);
  discover.examples("  weft discover ib --emulate site.txt\n  weft discover eth --emulate site.txt");
}

}  // namespace weft::cli
