#include "cli/routing_flags.hpp"
#include "report/text/verdict.hpp"
#include "topologies/load.hpp"

namespace weft::cli {

void declare_route(const Command& weft) {
  struct Arguments {
    std::string fabric;
    std::string engine{default_engine};
    analysis::EngineRequest routing;
    analysis::JudgeRequest judging;
    std::string out;
  };
  const auto given = std::make_shared<Arguments>();
  const Command command = weft.subcommand("route", "Compute forwarding tables and judge them");
  command.fabric(given->fabric);
  add_engine_flag(command, given->engine);
  add_engine_flags(command, given->routing);
  command.option("--out", given->out, "Write the tables there, in OpenSM's formats").value_name("DIR");
  add_write_certificate_flag(command, given->judging);
  add_judge_flags(command, given->judging);
  command.examples(
      "  weft route torus:dims=6x6x6,hosts=4 --lanes 4\n"
      "  weft route site.txt --engine dfsssp --out tables\n"
      "  weft route site.txt --qos /etc/opensm/opensm.conf --json");
  command.on_run([given](const Console& console) {
    const Engine& engine = find_engine(given->engine);
    const Fabric fabric = load_fabric(given->fabric);
    const analysis::CheckedRouting checked =
        analysis::route_and_judge(fabric, engine, given->routing, given->judging, given->out);
    console.show(render(fabric, checked));
    return status_if(!checked.broken_promise);
  });
}

}  // namespace weft::cli
