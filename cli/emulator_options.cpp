#include "cli/emulator_options.hpp"

namespace weft::cli {

std::vector<Option> declare_emulator_options(const Command& command, ib::EmulatorOptions& options) {
  const Option no_sm =
      command.flag("--no-sm", options.no_manager, "Leave the fabric cold: no subnet manager, LIDs or routes");
  return {no_sm,
          command
              .flag("--keep-lids", options.keep_lids,
                    "Ports of a cold fabric start with the LIDs that FABRIC has")
              .needs(no_sm),
          command
              .option("--attach", options.attach,
                      "Where to attach: a name or GUID, perhaps with /PORT; by default where the capture was "
                      "taken, or the first host")
              .value_name("NODE"),
          command.option("--sm-at", options.manager_at, "Where the subnet manager runs; the same default")
              .value_name("NODE")
              .excludes(no_sm),
          command.option("--engine", options.engine, "The subnet manager's routing engine")
              .value_name("NAME")
              .excludes(no_sm),
          command.option("--lanes", options.lanes, "Virtual lanes that routing may use").range(1, max_lanes),
          command
              .option("--fault", options.faults,
                      "A fault, such as loss:rate=0.05 or down:port=leaf1/19,after=500")
              .value_name("SPEC")
              .repeatable(),
          command.option("--seed", options.seed, "Seed of the random choices")};
}

}  // namespace weft::cli
