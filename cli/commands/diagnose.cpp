#include "analysis/diagnosis/request.hpp"
#include "analysis/request_fields.hpp"
#include "cli/command.hpp"
#include "cli/outputs.hpp"
#include "cli/page_output.hpp"
#include "report/text/diagnosis.hpp"
#include "topologies/load.hpp"

namespace weft::cli {

void declare_diagnose(const Command& weft) {
  struct Arguments {
    std::string fabric;
    diagnosis::Request request;
    bool all = false;
    std::string html;
  };
  const auto given = std::make_shared<Arguments>();
  const Command command =
      weft.subcommand("diagnose", "Rank what is wrong with a fabric, and what mending it gains");
  Fields fields = Fields{fabric_argument(given->fabric)} + fields_of(given->request) +
                  analysis::seed_field(given->request.options.seed) + all_field(given->all) +
                  html_output(given->html);
  const Field engine = field_of(fields, "engine");
  command.examples(
      "  weft diagnose site.txt --html site.html\n"
      "  weft diagnose site.txt --tables opensm-lfts.dump --counters ports.csv --max-errors 0\n"
      "  weft diagnose fattree:radix=12,levels=3,fail=leaf0003/7+spine0002/9");
  command.notes(
      "FABRIC may be an ibdiagnet2 folder, whose tables and counters are then used too. The exit status is 1 "
      "if there is a finding.");
  command.on_run(fields, [given, command, engine](const Console& console) {
    const Fabric fabric = load_infiniband(given->fabric);
    take_files_of(given->fabric, !command.is_given(engine), given->request);
    const diagnosis::Inputs inputs = read_inputs(fabric, given->request);
    const auto found =
        std::make_shared<const diagnosis::Diagnosis>(diagnose(fabric, inputs, given->request.options));
    return conclude(console, render(fabric, *found, given->all), status_if(found->findings.empty()),
                    given->html, [&] {
                      return page::map_sheet(
                          {.fabric = fabric,
                           .routings = {{found->routing.name,
                                         view_routing(fabric, inputs.routing.routing, found->routing)}},
                           .counters = inputs.counters,
                           .diagnosis = found});
                    });
  });
}

}  // namespace weft::cli
