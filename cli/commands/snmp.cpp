#include "analysis/request_fields.hpp"
#include "cli/command.hpp"
#include "cli/outputs.hpp"
#include "cli/shared_fields.hpp"
#include "harness/ethernet/discovery_request.hpp"
#include "report/text/ethernet_lists.hpp"
#include "support/processes.hpp"
#include "topologies/load.hpp"
#include "wire/snmp/walk_files.hpp"

namespace weft::cli {
namespace {

void declare_snmp_replay(const Command& parent) {
  struct Arguments {
    std::string walks;
    std::string credentials;
    unsigned port = 0;
  };
  const auto arguments = std::make_shared<Arguments>();
  const Command command =
      parent.subcommand("replay", "Serve recorded walks as agents on loopback, until stopped");
  const Fields fields{{"WALKS",
                       &arguments->walks,
                       "An snmprec file or snmpwalk output, or a folder of them",
                       {.kind = "PATH", .required = true}},
                      snmp_port_field(arguments->port),
                      credentials_field(arguments->credentials)};
  command.examples(
      "  weft snmp replay walks/ --snmp-port 1161 &\n  snmpbulkwalk -v2c -c public 127.1.0.1:1161 .1");
  command.on_run(fields, [arguments](const Console& console) {
    const snmp::Server server(snmp::replay_agents(snmp::read_walks(arguments->walks)),
                              {static_cast<std::uint16_t>(arguments->port),
                               harness::credentials_or_public(arguments->credentials)});
    const StopSignals signals;
    console.show(render(server));
    signals.wait();
    return ExitStatus::Fine;
  });
}

void declare_snmp_export(const Command& parent) {
  struct Arguments {
    std::string fabric;
    std::string folder;
    harness::AgentOptions agents;
    std::uint64_t seed = 1;
  };
  const auto arguments = std::make_shared<Arguments>();
  const Command command = parent.subcommand("export", "Write a fabric's emulated agents as snmprec files");
  Field out = folder_output("out", arguments->folder, "The folder to write to");
  out.form.required = true;
  const Fields fields = Fields{fabric_argument(arguments->fabric), out} + agent_fields(arguments->agents) +
                        analysis::seed_field(arguments->seed);
  command.examples("  weft snmp export site.txt --profile mixed --out walks/");
  command.on_show(fields, [arguments] {
    const auto agents = snmp::emulate(load_fabric(arguments->fabric).ethernet(),
                                      harness::emulation_settings(arguments->agents, arguments->seed));
    return render_export(harness::export_snmprec(agents, arguments->folder), arguments->folder);
  });
}

}  // namespace

void declare_snmp(const Command& weft) {
  const Command parent =
      weft.subcommand("snmp", "Replay and export SNMP agents; list quirks and discovery rules");
  declare_snmp_replay(parent);
  declare_snmp_export(parent);
  parent.examples("  weft snmp export site.txt --out walks/\n  weft snmp quirks");
  const Command quirks = parent.subcommand("quirks", "List the quirks and profiles of emulated agents");
  quirks.examples("  weft snmp quirks");
  quirks.on_show({}, [] { return render_quirks(); });
  const Command rules = parent.subcommand("rules", "List the rules of Ethernet discovery, in their order");
  rules.examples("  weft snmp rules");
  const auto request = std::make_shared<eth::DiscoveryRequest>();
  rules.on_show({eth::plugins_field(request->plugins)},
                [request] { return render(setup_for(*request).rules); });
}

}  // namespace weft::cli
