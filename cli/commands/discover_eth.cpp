#include "analysis/request_fields.hpp"
#include "cli/command.hpp"
#include "cli/outputs.hpp"
#include "cli/page_output.hpp"
#include "cli/shared_fields.hpp"
#include "harness/ethernet/discovery_request.hpp"
#include "harness/ethernet/recorded_check.hpp"
#include "harness/request_fields.hpp"
#include "report/exports/ethernet.hpp"
#include "report/exports/octotron.hpp"
#include "report/page/ethernet_view.hpp"
#include "report/text/ethernet_discovery.hpp"
#include "support/error.hpp"
#include "support/output_folder.hpp"
#include "topologies/load.hpp"

namespace weft::cli {
namespace {

struct DiscoverEthArguments {
  eth::DiscoveryRequest request;
  EthernetDetail detail;
  bool ablation = false;
  std::vector<std::string> ablation_quirks;
  std::string links_file;
  bool partial = false;
  std::string output;
  std::string format;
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
  const eth::Score score =
      eth::score_links_file(truth.ethernet(), eth::setup_for(given.request).emulation, given.links_file);
  return conclude(console, render(score, given.detail.all), status_if(score.passed()), given.html,
                  [&] { return page::ethernet_sheet(truth, score); });
}

/// What the page and the exports call the network.
std::string network_name(const eth::DiscoveryRequest& request) {
  const std::string given = request.fabric + request.walks + request.replay;
  return given.empty() ? "Ethernet" : given;
}

ExitStatus show_discovery(const DiscoverEthArguments& given, const Console& console) {
  const std::optional<Fabric> truth = load_if_named(given.request.fabric);
  const std::optional<Fabric> infiniband = truth ? truth : load_if_named(given.infiniband);
  const exports::EthernetExport* format =
      given.output.empty() ? nullptr : &exports::ethernet_export_for(given.output, given.format);
  const auto expected = eth::read_expected_links(given.links_file, given.partial);
  const eth::DiscoverySetup setup = eth::setup_for(given.request);
  eth::DiscoveryRun result = eth::discover(given.request, setup, truth);
  const eth::Topology& found = result.topology;
  const std::string name = network_name(given.request);
  OutputSet outputs;
  std::optional<page::Sheet> sheet;
  if (expected || format != nullptr || (!given.html.empty() && !truth)) {
    const eth::CheckedResult checked = check_result(result.collection.walks, setup.rules, found, expected);
    result.against_list = expected.has_value();
    if (checked.comparison) result.score = checked.comparison->score;
    if (format != nullptr && !result.collection.walks.empty())
      outputs.add(given.output, format->write({name, found, checked.ports}));
    if (!given.html.empty() && !truth) sheet = page::found_sheet(map_of(name, found, checked));
  }
  if (!given.html.empty() && truth) sheet = page::ethernet_sheet(*truth, *result.score);
  const Rendered rendered = render(result, given.detail);
  const ExitStatus status = status_if(result.passed());
  if (sheet) outputs.add(given.html, page_of(console, std::move(*sheet), rendered, status));
  if (!given.octotron.empty())
    exports::write_octotron_model(harness::join_networks(found, infiniband), given.octotron);
  outputs.commit();
  console.show(rendered);
  return status;
}

ExitStatus run_discover_eth(DiscoverEthArguments given, bool has_timeout, const Console& console) {
  eth::DiscoveryRequest& request = given.request;
  if (given.ablation && !has_timeout) request.limits.timeout_ms = ablation_timeout_ms;
  request.inventory = request.inventory || !given.octotron.empty();
  if (given.ablation) return show_ablation(given, console);
  if (given.links_file.empty() || request.fabric.empty()) return show_discovery(given, console);
  if (given.detail.explain || !(request.record + given.octotron + given.output).empty()) {
    throw InputError(
        "--emulate with --links scores that file and discovers nothing, so it excludes --explain, --record, "
        "--octotron and --output");
  }
  return show_scored_links(given, console);
}

/// Where the agents are, and how they are polled.
Fields source_fields(eth::DiscoveryRequest& request) {
  const Fields sources{
      {"emulate", &request.fabric, "Emulate this fabric, and score the result against it", {"FABRIC"}},
      {"walks",
       &request.walks,
       "Read snmprec files and snmpwalk output",
       {.kind = "DIR", .excludes = {"emulate"}}},
      {"replay",
       &request.replay,
       "Serve such files on loopback, and poll them",
       {.kind = "DIR", .excludes = {"emulate", "walks"}}},
      {"target",
       &request.targets,
       "Poll HOST, ADDRESS, FIRST-LAST or SUBNET/LENGTH, each perhaps with :PORT, or those in @FILE",
       {.kind = "ADDR", .excludes = {"emulate", "walks", "replay"}, .commas = true}},
      {"scope",
       &request.scope,
       "Ranges outside which nothing is sent; by default the targets",
       {.kind = "RANGE", .needs = {"target"}, .commas = true}}};
  Fields polling = Fields{{"crawl",
                           &request.crawl,
                           "Also poll the neighbours that agents name, or those and their ARP entries",
                           {.kind = "HOW", .choices = {"neighbours", "arp"}}},
                          credentials_field(request.agents.credentials_file)} +
                   harness::fields_of(request.limits);
  field_of(polling, "timeout_ms").help += fmt::format("; {} in an ablation", ablation_timeout_ms);
  return sources + excluding("walks", polling) +
         needing("emulate", agent_fields(request.agents) + analysis::seed_field(request.seed) +
                                harness::inventory_field(request.inventory));
}

Fields result_fields(DiscoverEthArguments& given) {
  eth::DiscoveryRequest& request = given.request;
  const Fields rules{{"rules",
                      &request.rules_file,
                      "A JSON file of site facts, and rules to switch off or reorder",
                      {"FILE"}},
                     eth::plugins_field(request.plugins),
                     harness::disable_field(request.disabled),
                     {"all", &given.detail.all, "List every link and doubt, not only the first few"}};
  const Fields discovery{{"explain", &given.detail.explain, "List every link with its evidence"},
                         folder_output("record", request.record, "Save what each agent gave, as snmprec"),
                         folder_output("octotron", given.octotron, "Write the machine as an Octotron model"),
                         main_output(given.output, "Save the result; as CSV, it can be given to --links"),
                         {"to",
                          &given.format,
                          "The format to write; by default that of the file's extension",
                          {.kind = "FORMAT", .choices = exports::ethernet_formats(), .needs = {"output"}}}};
  Fields links = eth::expected_links_fields(given.links_file, given.partial);
  field_of(links, "links").help += "; with --emulate, another tool's links to score";
  field_of(links, "partial").form.excludes = {"emulate"};
  const Fields others{{"infiniband",
                       &given.infiniband,
                       "The fabric to join to it by host name",
                       {.kind = "FABRIC", .needs = {"octotron"}, .excludes = {"emulate"}}},
                      {"ablation",
                       &given.ablation,
                       "Show what each rule contributes under each quirk",
                       {.needs = {"emulate"}, .excludes = {"html", "links"}}},
                      {"under",
                       &given.ablation_quirks,
                       "Only these quirks",
                       {.kind = "QUIRK", .needs = {"ablation"}, .commas = true}}};
  return rules + excluding("ablation", discovery) + others + html_output(given.html) + links;
}

}  // namespace

void declare_discover_eth(const Command& discover) {
  const auto arguments = std::make_shared<DiscoverEthArguments>();
  eth::DiscoveryRequest& request = arguments->request;
  const Command command = discover.subcommand(
      "eth", "Discover an Ethernet network over SNMP: emulated and scored, recorded, or real");
  const Fields fields = source_fields(request) + result_fields(*arguments);
  command.examples(
      "  weft discover eth --emulate chebyshev --profile mixed --quirk lldp-off --aged 0.3\n"
      "  weft discover eth --walks walks/ --rules rules.json --explain\n"
      "  weft discover eth --walks walks/ -o links.csv\n"
      "  weft discover eth --walks walks/ --links links.csv --html walks.html\n"
      "  weft discover eth --target 192.0.2.1 --crawl neighbours --scope 192.0.2.0/24 --credentials "
      "snmp.json\n"
      "  weft discover eth --emulate site.txt --ablation --under lldp-off,text-macs\n"
      "  weft discover eth --emulate site.txt --links other-tool.csv");
  command.on_run(fields, [arguments, command](const Console& console) {
    return run_discover_eth(*arguments, command.is_given({"timeout_ms"}), console);
  });
}

}  // namespace weft::cli
