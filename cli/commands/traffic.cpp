#include "report/text/traffic.hpp"

#include "cli/view_flags.hpp"
#include "cli/workload_flags.hpp"
#include "report/page/sheets.hpp"
#include "support/registry.hpp"
#include "topologies/load.hpp"

namespace weft::cli {
namespace {

struct TrafficArguments {
  std::string fabric;
  analysis::TrafficRequest request;
  bool congestion_only = false;
  bool packets = false;
  std::vector<std::string> loads;
  std::string html;
};

void add_job_flags(const Command& command, analysis::TrafficRequest& request) {
  const Option pattern =
      command
          .option("--pattern", request.pattern,
                  "NAME[:key=value]; bisection for flows and all-to-all for packets by default. One of " +
                      registered_names(traffic::pattern_kinds()))
          .value_name("PATTERN");
  const Option matrix =
      command.option("--matrix", request.matrix, "A traffic matrix in CSV, in place of a pattern")
          .value_name("FILE")
          .excludes(pattern);
  const Option jobs =
      command.option("--job", request.jobs, "One of several jobs, perhaps with @RANKS or @HOSTLIST")
          .value_name("PATTERN")
          .repeatable()
          .excludes(pattern)
          .excludes(matrix);
  for (const Option single : add_workload_flags(command, request.workload)) jobs.excludes(single);
}

void add_model_flags(const Command& command, TrafficArguments& given) {
  const Option packets = command.flag("--packets", given.packets, "Simulate packets and credits, not flows");
  command.option("--samples", given.request.samples, "Draws of a random pattern")
      .range(1, max_bisections)
      .excludes(packets);
  command
      .flag("--congestion-only", given.congestion_only, "Give only the congestion score, which is quickest")
      .excludes(packets);
  command.option("--bottlenecks", given.request.flows.bottlenecks, "The most bottleneck links to name")
      .excludes(packets);
  command.option("--loads", given.loads, "Offered loads, as shares of the link rate; 0.1 to 1 by default")
      .value_name("SHARE")
      .comma_separated()
      .needs(packets);
  add_html_flag(command, given.html).needs(packets);
  traffic::PacketOptions& options = given.request.packets;
  command.option("--duration", options.duration, "Length of a run, in packet times")
      .range(10, 1e7)
      .needs(packets);
  command.option("--packet-bytes", options.packet_bytes, "Size of a packet").range(32, 16384).needs(packets);
  command.option("--buffer-bytes", options.buffer_bytes, "Buffer of each lane of a switch port")
      .range(32, 1 << 20)
      .needs(packets);
  command.option("--switch-ns", options.switch_ns, "Delay of a switch")
      .value_name("NUMBER")
      .range(0, 1e6)
      .needs(packets);
  command.option("--cable-ns", options.cable_ns, "Delay of a cable, one way")
      .value_name("NUMBER")
      .range(0, 1e6)
      .needs(packets);
}

}  // namespace

void declare_traffic(const Command& weft) {
  const auto given = std::make_shared<TrafficArguments>();
  const Command command = weft.subcommand("traffic", "Load a routed fabric with flows or packets");
  command.fabric(given->fabric);
  add_job_flags(command, given->request);
  add_model_flags(command, *given);
  command.examples(
      "  weft traffic fattree:radix=36,levels=2 --pattern bisection-both\n"
      "  weft traffic site.txt --tables opensm-lfts.dump --job 'ring@node[00001-00016]' --job all-to-all@8\n"
      "  weft traffic torus:dims=6x6,hosts=2 --packets --engine sssp --loads 0.2,0.6,1\n"
      "  weft traffic torus:dims=5x5,hosts=2 --packets --engine dfsssp --sl0 --loads 1");
  command.on_run([given](const Console& console) {
    analysis::TrafficRequest& request = given->request;
    request.flows.max_min = request.cut = !given->congestion_only;
    if (!given->loads.empty()) request.loads = analysis::parse_loads(given->loads);
    const Fabric fabric = load_fabric(given->fabric);
    if (given->packets) {
      page::PageFile page(given->html);
      const analysis::PacketStudy study = analysis::study_packets(fabric, request);
      if (page.wanted())
        page.write({page::load_curve_sheet(fabric, study.curve, study.workload.levels_text())});
      console.show(render(fabric, study));
      return status_if(study.passed());
    }
    const analysis::FlowStudy study = analysis::study_flows(fabric, request);
    console.show(render(fabric, study));
    return status_if(study.lost() == 0);
  });
}

}  // namespace weft::cli
