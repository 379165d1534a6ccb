#include "cli/agent_options.hpp"
#include "cli/emulator_options.hpp"
#include "cli/serve_options.hpp"
#include "report/text/served_machine.hpp"
#include "topologies/load.hpp"

namespace weft::cli {

void declare_serve_options(const Command& command, harness::ServeOptions& options) {
  const Option no_sm = declare_emulator_options(command, options.infiniband).front();
  command
      .flag("--ipoib", options.infiniband.ipoib,
            "Hosts join IPoIB's broadcast group when your subnet manager brings them up")
      .needs(no_sm);
  command
      .option("--socket", options.socket,
              "Where to put the InfiniBand socket; by default in a new private folder")
      .value_name("PATH");
  const Option no_snmp = command.flag("--no-snmp", options.no_snmp, "Serve InfiniBand only");
  declare_snmp_port(command, options.snmp_port).excludes(no_snmp);
  declare_credentials(command, options.agents.credentials_file).excludes(no_snmp);
  for (const Option& option : declare_agent_options(command, options.agents)) option.excludes(no_snmp);
}

void declare_serve(const Command& weft) {
  const auto fabric = std::make_shared<std::string>();
  const auto options = std::make_shared<harness::ServeOptions>();
  const Command command = weft.subcommand("serve", "Emulate a fabric for other programs, until stopped");
  command.fabric(*fabric);
  declare_serve_options(command, *options);
  command.examples(
      "  weft serve site.txt --socket ib.sock &\n"
      "  weft exec ib.sock -- iblinkinfo");
  command.on_run([fabric, options](const Console& console) {
    const harness::ServedMachine machine(load_fabric(*fabric), *options);
    console.show(render(machine));
    machine.signals().wait();
    return ExitStatus::Fine;
  });
}

}  // namespace weft::cli
