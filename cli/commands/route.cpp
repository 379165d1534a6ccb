#include "analysis/request_fields.hpp"
#include "analysis/routing_output.hpp"
#include "cli/command.hpp"
#include "report/text/verdict.hpp"
#include "topologies/load.hpp"

namespace weft::cli {

void declare_route(const Command& weft) {
  struct Arguments {
    std::string fabric;
    analysis::CheckRequest request;
    analysis::RoutingOutputs outputs;
  };
  const auto given = std::make_shared<Arguments>();
  const Command command = weft.subcommand("route", "Compute forwarding tables and verify them");
  Fields fields =
      Fields{fabric_argument(given->fabric), analysis::engine_field(given->request.source.engine)} +
      fields_of(given->request.source.routing) + fields_of(given->outputs) +
      analysis::seed_field(given->request.judging.seed) + fields_of(given->request.judging) +
      fields_of(given->request.source.site) + repair_fields(given->request);
  field_of(fields, "accept_unsafe").form.needs = {"from"};
  command.examples(
      "  weft route torus:dims=6x6x6,hosts=4 --lanes 4\n"
      "  weft route site.txt --engine dfsssp --out tables\n"
      "  weft route site.txt:fail_links=1 --from tables --out repaired\n"
      "  weft route site.txt --qos /etc/opensm/opensm.conf --json");
  command.on_run(fields, [given](const Console& console) {
    find_engine(given->request.source.engine);  // a wrong name shows before a large fabric is loaded
    const Fabric fabric = load_infiniband(given->fabric);
    const analysis::SourcedRouting routing = read_or_route(fabric, given->request.source);
    analysis::announce(fabric, "verifying");
    analysis::CheckedRouting checked =
        judge(fabric, routing, given->request.judging, {}, given->request.scope);
    const bool is_refused = !write_if_safe(fabric, routing, given->outputs, checked);
    console.show(render(fabric, checked, is_refused));
    return status_if(!checked.broke_promise() && !is_refused);
  });
}

}  // namespace weft::cli
