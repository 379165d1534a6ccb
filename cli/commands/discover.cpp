#include "cli/command.hpp"

namespace weft::cli {

void declare_discover_ib(const Command& discover);
void declare_discover_eth(const Command& discover);

void declare_discover(const Command& weft) {
  const Command discover = weft.subcommand("discover", "Discover a network from its management packets");
  declare_discover_ib(discover);
  declare_discover_eth(discover);
}

}  // namespace weft::cli
