#include "cli/routing_flags.hpp"
#include "report/comparison.hpp"
#include "topologies/load.hpp"

namespace weft::cli {

void declare_compare(const Command& weft) {
  struct Arguments {
    std::string fabric;
    ComparisonRequest request;
  };
  const auto given = std::make_shared<Arguments>();
  const Command command = weft.subcommand("compare", "Judge engines and tables side by side");
  command.fabric(given->fabric);
  command
      .option("--engines", given->request.engines,
              "Engines to route with; all, if no tables are given either")
      .comma_separated()
      .value_name("A,B");
  command
      .option("--tables", given->request.tables, "A file or folder of tables, as for check; may be repeated")
      .repeatable()
      .value_name("NAME=PATH");
  add_engine_flags(command, given->request.routing);
  add_judge_flags(command, given->request.judging);
  command.examples(
      "  weft compare fattree:radix=36,levels=3 --engines minhop,sssp,dfsssp\n"
      "  weft compare site.txt --engines dfsssp --tables today=/var/log/opensm-lfts.dump");
  command.on_run([given](const Console& console) {
    const Fabric fabric = load_fabric(given->fabric);
    console.show(render(fabric, compare(fabric, given->request)));
    return ExitStatus::Fine;
  });
}

}  // namespace weft::cli
