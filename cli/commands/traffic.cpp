#include "report/text/traffic.hpp"

#include "analysis/request_fields.hpp"
#include "cli/command.hpp"
#include "cli/outputs.hpp"
#include "cli/page_output.hpp"
#include "report/page/sheets.hpp"
#include "support/log.hpp"
#include "topologies/load.hpp"

namespace weft::cli {

void declare_traffic(const Command& weft) {
  struct Arguments {
    std::string fabric;
    analysis::TrafficRequest request;
    std::string html;
  };
  const auto given = std::make_shared<Arguments>();
  const Command command = weft.subcommand("traffic", "Load a routed fabric with flows or packets");
  const Fields fields =
      Fields{fabric_argument(given->fabric)} + study_fields(given->request) + html_output(given->html);
  command.examples(
      "  weft traffic fattree:radix=36,levels=2 --pattern bisection-both\n"
      "  weft traffic site.txt --tables opensm-lfts.dump --job 'ring@node[00001-00016]' --job all-to-all@8\n"
      "  weft traffic torus:dims=6x6,hosts=2 --packets --engine sssp --loads 0.2,0.6,1\n"
      "  weft traffic torus:dims=5x5,hosts=2 --packets --engine dfsssp --sl0 --loads 1");
  command.on_run(fields, [given](const Console& console) {
    const analysis::TrafficRequest& request = given->request;
    if (request.flows.flow_rates && !console.json)
      warn("--flow-rates adds to the JSON output; give --json too");
    const Fabric fabric = load_infiniband(given->fabric);
    if (request.with_packets) {
      const analysis::PacketStudy study = analysis::study_packets(fabric, request);
      return conclude(console, render(fabric, study), status_if(study.passed()), given->html,
                      [&] { return page::load_curve_sheet(fabric, study); });
    }
    const analysis::FlowStudy study = analysis::study_flows(fabric, request);
    return conclude(console, render(fabric, study), status_if(study.lost() == 0), given->html,
                    [&] { return page::flow_sheet(fabric, study); });
  });
}

}  // namespace weft::cli
