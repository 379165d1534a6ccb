#include "analysis/request_fields.hpp"
#include "analysis/tracing.hpp"
#include "cli/command.hpp"
#include "report/text/route_trace.hpp"
#include "topologies/load.hpp"

namespace weft::cli {

void declare_trace(const Command& weft) {
  struct Arguments {
    std::string fabric;
    analysis::TraceRequest request;
  };
  const auto given = std::make_shared<Arguments>();
  analysis::TraceRequest& request = given->request;
  const Command command = weft.subcommand("trace", "Follow one route hop by hop");
  const Fields own{
      fabric_argument(given->fabric),
      {"FROM", &request.from, "The source: a LID, a GUID, a description or a short name", {.required = true}},
      {"TO", &request.to, "The destination, likewise", {.required = true}}};
  const Fields fields = own + fields_of(request.source) + analysis::seed_field(request.seed);
  command.examples(
      "  weft trace torus:dims=4x4,hosts=2 node00001 node00022 --engine dfsssp\n"
      "  weft trace site.txt 17 node00003 --tables /var/log/opensm-lfts.dump");
  command.on_run(fields, [given](const Console& console) {
    const Fabric fabric = load_infiniband(given->fabric);
    const analysis::TracedRoute traced = analysis::trace(fabric, given->request);
    console.show(render(fabric, traced));
    return status_if(traced.arrives());
  });
}

}  // namespace weft::cli
