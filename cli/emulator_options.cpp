#include "cli/emulator_options.hpp"

#include "cli/routing_flags.hpp"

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
          command
              .option("--sm-at", options.manager_at,
                      "Where the subnet manager runs; the default is as for --attach")
              .value_name("NODE")
              .excludes(no_sm),
          add_engine_flag(command, options.engine).excludes(no_sm),
          add_lanes_flag(command, options.lanes),
          command
              .option("--fault", options.faults,
                      "An InfiniBand fault, such as loss:rate=0.05 or down:port=leaf1/19,after=500")
              .value_name("FAULT")
              .repeatable(),
          command.seed(options.seed)};
}

}  // namespace weft::cli
