#include "cli/agent_options.hpp"

namespace weft::cli {

std::vector<Option> declare_agent_options(const Command& command, harness::AgentOptions& options) {
  return {
      command
          .option("--profile", options.profile, "A vendor-like profile for all Ethernet switches, or mixed")
          .value_name("PROFILE"),
      command
          .option("--quirk", options.quirks,
                  "A quirk for all SNMP agents, or QUIRK=GLOB for some; see `weft snmp quirks`")
          .value_name("QUIRK")
          .repeatable(),
      command.option("--aged", options.aged, "The share of Ethernet forwarding entries that have aged out")
          .value_name("SHARE")
          .range(0, 1),
      command.option("--snmp-loss", options.loss, "The share of SNMP requests that get no reply")
          .value_name("SHARE")
          .range(0, 1),
      command.option("--snmp-delay-ms", options.delay_ms, "How long agents take to reply").range(0, 60'000),
      command.option("--devices", options.devices_file, "A JSON file of such settings, device by device")
          .value_name("FILE")};
}

Option declare_credentials(const Command& command, std::string& file) {
  return command
      .option("--credentials", file,
              "A JSON file of SNMP credentials; by default the WEFT_SNMP_ variables, or else the community "
              "public")
      .value_name("FILE");
}

Option declare_snmp_port(const Command& command, unsigned& port) {
  return command.option("--snmp-port", port, "The UDP port of all agents; 0 for a free one")
      .range(0, UINT16_MAX);
}

}  // namespace weft::cli
