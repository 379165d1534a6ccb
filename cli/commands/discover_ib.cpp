#include "cli/emulator_options.hpp"
#include "cli/fabric_format.hpp"
#include "report/text/ib_discovery.hpp"
#include "routing/formats/routing_folder.hpp"
#include "support/error.hpp"
#include "support/output_file.hpp"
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
  const ib::DiscoveryRun result =
      arguments.live
          ? ib::discover_live(arguments.live_port, arguments.discovery)
          : ib::discover_emulated(load_fabric(arguments.fabric), arguments.emulation, arguments.discovery);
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
  const Option emulate =
      command.option("--emulate", arguments->fabric, "Emulate this fabric, and score the result against it")
          .value_name("FABRIC");
  const Option live =
      command.flag("--live", arguments->live, "Read the fabric that this computer is on").excludes(emulate);
  command
      .option("--via", arguments->discovery.via,
              "By directed routes, from the subnet administrator's records, or with libibnetdisc, which is "
              "the default for --live")
      .value_name("HOW")
      .choices({"sweep", "sa", "ibnetdisc"});
  const Option output =
      command.option("-o,--output", arguments->output, "Save the fabric that was found").value_name("FILE");
  add_format_flag(command, arguments->format).needs(output);
  command
      .option("--out", arguments->routing_folder,
              "Also read the LFTs, MFTs, SL-to-VL tables and path SLs, and write them there")
      .value_name("DIR");
  ib::RequestOptions& requests = arguments->discovery.requests;
  command.option("--in-flight", requests.in_flight, "Requests that may await a reply at once")
      .range(1, ib::max_in_flight);
  command.option("--retries", requests.retries, "Further tries of a request that times out")
      .range(0, ib::max_retries);
  command.option("--timeout-ms", requests.timeout_ms, "The first wait for a reply")
      .range(1, ib::max_timeout_ms);
  command.option("--ca", arguments->live_port.adapter, "The adapter to use, such as mlx5_0")
      .value_name("NAME")
      .needs(live);
  command.option("--ca-port", arguments->live_port.port, "Its port").range(0, max_ports).needs(live);
  for (const Option& option : declare_emulator_options(command, arguments->emulation)) option.excludes(live);
  command.examples(
      "  weft discover ib --emulate chebyshev\n"
      "  weft discover ib --emulate site.txt --via sa --fault loss:rate=0.05\n"
      "  weft discover ib --live -o site.txt --out tables");
  command.on_run([arguments](const Console& console) { return run_discover_ib(*arguments, console); });
}

}  // namespace weft::cli
