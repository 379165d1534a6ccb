#include "analysis/request_fields.hpp"
#include "cli/command.hpp"
#include "cli/outputs.hpp"
#include "harness/request_fields.hpp"
#include "report/text/ib_discovery.hpp"
#include "routing/formats/routing_folder.hpp"
#include "support/error.hpp"
#include "support/output_file.hpp"
#include "topologies/format.hpp"
#include "topologies/load.hpp"

namespace weft::cli {
namespace {

struct DiscoverIbArguments {
  std::string fabric;
  bool live = false;
  ib::LivePort live_port;
  ib::EmulatorOptions emulation;
  ib::DiscoveryOptions discovery;
  std::string output;
  std::string routing_folder;
  std::string format;
};

ExitStatus run_discover_ib(DiscoverIbArguments arguments, const Console& console) {
  arguments.discovery.with_routing = !arguments.routing_folder.empty();
  if (!arguments.live && arguments.fabric.empty()) throw InputError("give --emulate FABRIC or --live");
  const ib::DiscoveryRun result = arguments.live
                                      ? ib::discover_live(arguments.live_port, arguments.discovery)
                                      : ib::discover_emulated(load_infiniband(arguments.fabric),
                                                              arguments.emulation, arguments.discovery);
  if (!arguments.output.empty())
    write_file(arguments.output,
               formats::write_fabric(result.found.fabric, format_for(arguments.output, arguments.format)));
  if (const auto& read = result.in_force)
    dumps::write_routing_folder(arguments.routing_folder, result.found.fabric, read->routing, read->unknown);
  console.show(render(result));
  return status_if(result.passed());
}

}  // namespace

void declare_discover_ib(const Command& discover) {
  const auto arguments = std::make_shared<DiscoverIbArguments>();
  const Command command =
      discover.subcommand("ib", "Discover an InfiniBand fabric, emulated and scored or real");
  Field format = format_field(arguments->format);
  format.form.needs = {"output"};
  const Fields own{
      {"emulate", &arguments->fabric, "Emulate this fabric, and score the result against it", {"FABRIC"}},
      {"live", &arguments->live, "Read the fabric that this computer is on", {.excludes = {"emulate"}}},
      {"via",
       &arguments->discovery.via,
       "By directed routes, from the subnet administrator's records, or with libibnetdisc, which is the "
       "default for --live",
       {.kind = "HOW", .choices = {"sweep", "sa", "ibnetdisc"}}},
      main_output(arguments->output, "Save the fabric that was found"),
      format,
      folder_output("out", arguments->routing_folder,
                    "Also read the LFTs, MFTs, SL-to-VL tables and path SLs, and write them there",
                    {dumps::file_names::all.begin(), dumps::file_names::all.end()})};
  const Fields live{{"ca", &arguments->live_port.adapter, "The adapter to use, such as mlx5_0", {"NAME"}},
                    {"ca_port", &arguments->live_port.port, "Its port", {.range = {0, max_ports}}}};
  const Fields fields = own + harness::fields_of(arguments->discovery.requests) + needing("live", live) +
                        excluding("live", harness::fields_of(arguments->emulation) +
                                              analysis::seed_field(arguments->emulation.seed));
  command.examples(
      "  weft discover ib --emulate chebyshev\n"
      "  weft discover ib --emulate site.txt --via sa --fault loss:rate=0.05\n"
      "  weft discover ib --live -o site.txt --out tables");
  command.on_run(fields,
                 [arguments](const Console& console) { return run_discover_ib(*arguments, console); });
}

}  // namespace weft::cli
