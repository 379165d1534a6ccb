#include "cli/command.hpp"
#include "cli/shared_fields.hpp"
#include "report/text/served_machine.hpp"
#include "topologies/load.hpp"

namespace weft::cli {

void declare_serve(const Command& weft) {
  const auto fabric = std::make_shared<std::string>();
  const auto options = std::make_shared<harness::ServeOptions>();
  const Command command = weft.subcommand("serve", "Emulate a fabric for other programs, until stopped");
  const Fields fields = Fields{fabric_argument(*fabric)} + serve_fields(*options);
  command.examples(
      "  weft serve site.txt --socket ib.sock &\n"
      "  weft exec ib.sock -- iblinkinfo");
  command.on_run(fields, [fabric, options](const Console& console) {
    const harness::ServedMachine machine(load_fabric(*fabric), *options);
    console.show(render(machine));
    machine.signals().wait();
    return ExitStatus::Fine;
  });
}

}  // namespace weft::cli
