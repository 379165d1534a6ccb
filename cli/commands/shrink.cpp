#include "cli/command.hpp"
#include "cli/outputs.hpp"
#include "report/text/ethernet_lists.hpp"

namespace weft::cli {

void declare_shrink(const Command& weft) {
  const auto scenario = std::make_shared<std::string>();
  const auto output = std::make_shared<std::string>("shrunk.json");
  const Command command = weft.subcommand("shrink", "Cut a failing scenario down to a minimal one");
  const Fields fields{{"SCENARIO", scenario.get(), "A scenario file that fails", {.required = true}},
                      main_output(*output, "The small scenario; its fabric or walks go beside it")};
  command.examples("  weft shrink failing.json -o small.json\n  weft run small.json");
  command.on_show(fields,
                  [scenario, output] { return render(harness::shrink_scenario(*scenario, *output)); });
}

}  // namespace weft::cli
