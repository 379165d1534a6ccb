#include "cli/agent_options.hpp"
#include "cli/view_flags.hpp"
#include "harness/ethernet/discovery_request.hpp"
#include "report/exports/octotron.hpp"
#include "report/page/sheets.hpp"
#include "report/text/ethernet_discovery.hpp"
#include "topologies/load.hpp"

namespace weft::cli {
namespace {

struct DiscoverEthArguments {
  eth::DiscoveryRequest request;
  std::optional<unsigned> timeout_ms;
  EthernetDetail detail;
  bool ablation = false;
  std::vector<std::string> ablation_quirks;
  std::string links_file;
  std::string octotron;
  std::string infiniband;
  std::string html;
};

constexpr unsigned ablation_timeout_ms = 100;  // some quirks are made of time-outs

std::optional<Fabric> load_if_named(const std::string& fabric) {
  return fabric.empty() ? std::nullopt : std::optional(load_fabric(fabric));
}

ExitStatus show_ablation(const DiscoverEthArguments& given, const Console& console) {
  const Fabric truth = load_fabric(given.request.fabric);
  console.show(render(eth::ablate(truth.ethernet(), eth::setup_for(given.request), given.ablation_quirks)));
  return ExitStatus::Fine;
}

ExitStatus show_scored_links(const DiscoverEthArguments& given, const Console& console) {
  const Fabric truth = load_fabric(given.request.fabric);
  page::PageFile page(given.html);
  const eth::Score score =
      eth::score_links_file(truth.ethernet(), eth::setup_for(given.request).emulation, given.links_file);
  if (page.wanted()) page.write({page::ethernet_sheet(truth, score)});
  console.show(render(score, given.detail.all));
  return status_if(score.passed());
}

ExitStatus show_discovery(const DiscoverEthArguments& given, const Console& console) {
  const std::optional<Fabric> truth = load_if_named(given.request.fabric);
  const std::optional<Fabric> infiniband = truth ? truth : load_if_named(given.infiniband);
  page::PageFile page(given.html);
  const eth::DiscoveryRun result = eth::discover(given.request, truth);
  if (!given.octotron.empty())
    exports::write_octotron_model(harness::join_networks(result.topology, infiniband), given.octotron);
  if (page.wanted()) page.write({page::ethernet_sheet(*truth, *result.score)});
  console.show(render(result, given.detail));
  return status_if(result.passed());
}

ExitStatus run_discover_eth(DiscoverEthArguments given, const Console& console) {
  eth::DiscoveryRequest& request = given.request;
  request.limits.timeout_ms =
      given.timeout_ms.value_or(given.ablation ? ablation_timeout_ms : request.limits.timeout_ms);
  request.inventory = request.inventory || !given.octotron.empty();
  if (given.ablation) return show_ablation(given, console);
  return given.links_file.empty() ? show_discovery(given, console) : show_scored_links(given, console);
}

void declare_polling(const Command& command, DiscoverEthArguments& arguments, Option walks, Option target) {
  eth::DiscoveryRequest& request = arguments.request;
  command.option("--scope", request.scope, "Ranges outside which nothing is sent; by default the targets")
      .value_name("RANGE")
      .comma_separated()
      .needs(target);
  for (const Option& option :
       {command
            .option("--crawl", request.crawl,
                    "Also poll the neighbours that agents name, or those and their ARP entries")
            .value_name("HOW")
            .choices({"neighbours", "arp"}),
        declare_credentials(command, request.agents.credentials_file),
        command
            .option("--in-flight", request.limits.concurrency,
                    "Requests that may await a reply at once, one at each agent")
            .range(1, 4096),
        command.option("--retries", request.limits.retries, "Further tries of a request that times out")
            .range(0, 100),
        command
            .option("--timeout-ms", arguments.timeout_ms, "The wait for a reply; 1000, or 100 in an ablation")
            .range(1, 60'000),
        command.option("--bulk-size", request.limits.bulk_size, "Values to ask for in one request")
            .range(1, 1000),
        command.option("--max-values", request.limits.max_values, "The most values to take from one agent")
            .range(1, 1e8)}) {
    option.excludes(walks);
  }
}

}  // namespace

void declare_discover_eth(const Command& discover) {
  const auto arguments = std::make_shared<DiscoverEthArguments>();
  eth::DiscoveryRequest& request = arguments->request;
  const Command command = discover.subcommand(
      "eth", "Discover an Ethernet network over SNMP: emulated and scored, recorded, or real");
  const Option emulate =
      command.option("--emulate", request.fabric, "Emulate this fabric, and score the result against it")
          .value_name("FABRIC");
  const Option walks = command.option("--walks", request.walks, "Read snmprec files and snmpwalk output")
                           .value_name("DIR")
                           .excludes(emulate);
  const Option replay =
      command.option("--replay", request.replay, "Serve such files on loopback, and poll them")
          .value_name("DIR")
          .excludes(emulate)
          .excludes(walks);
  const Option target =
      command
          .option("--target", request.targets,
                  "Poll ADDRESS, FIRST-LAST or SUBNET/LENGTH, each perhaps with :PORT, or those in @FILE")
          .value_name("ADDR")
          .comma_separated()
          .excludes(emulate)
          .excludes(walks)
          .excludes(replay);
  declare_polling(command, *arguments, walks, target);
  for (const Option& option : declare_agent_options(command, request.agents)) option.needs(emulate);
  command.seed(request.seed).needs(emulate);
  command.flag("--inventory", request.inventory, "Tell the rules the hosts' true names and MAC addresses")
      .needs(emulate);
  command
      .option("--rules", request.rules_file, "A JSON file of site facts, and rules to switch off or reorder")
      .value_name("FILE");
  command.option("--disable", request.disabled, "Rules to switch off; see `weft snmp rules`")
      .value_name("RULE")
      .comma_separated();
  command.flag("--all", arguments->detail.all, "List every link and doubt, not only the first few");
  const Option explain =
      command.flag("--explain", arguments->detail.explain, "List every link with its evidence");
  const Option record =
      command.option("--record", request.record, "Save what each agent gave, as snmprec").value_name("DIR");
  const Option octotron =
      command.option("--octotron", arguments->octotron, "Write the machine as an Octotron model")
          .value_name("DIR");
  command.option("--infiniband", arguments->infiniband, "The fabric to join to it by host name")
      .value_name("FABRIC")
      .needs(octotron)
      .excludes(emulate);
  const Option ablation =
      command.flag("--ablation", arguments->ablation, "Show what each rule contributes under each quirk");
  command.option("--under", arguments->ablation_quirks, "Only these quirks")
      .value_name("QUIRK")
      .comma_separated()
      .needs(ablation);
  add_html_flag(command, arguments->html).needs(emulate).excludes(ablation);
  const Option links =
      command.option("--links", arguments->links_file, "Score another tool's CSV file of links instead")
          .value_name("FILE")
          .excludes(ablation);
  for (const Option& mode : {ablation, links})
    mode.needs(emulate).excludes(explain).excludes(record).excludes(octotron);
  command.examples(
      "  weft discover eth --emulate chebyshev --profile mixed --quirk lldp-off --aged 0.3\n"
      "  weft discover eth --walks walks/ --rules rules.json --explain\n"
      "  weft discover eth --target 192.0.2.1 --crawl neighbours --scope 192.0.2.0/24 --credentials "
      "snmp.json\n"
      "  weft discover eth --emulate site.txt --ablation --under lldp-off,text-macs\n"
      "  weft discover eth --emulate site.txt --links other-tool.csv");
  command.on_run([arguments](const Console& console) { return run_discover_eth(*arguments, console); });
}

}  // namespace weft::cli
