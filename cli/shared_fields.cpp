#include "cli/shared_fields.hpp"

#include "analysis/request_fields.hpp"
#include "harness/request_fields.hpp"

namespace weft::cli {

Fields agent_fields(harness::AgentOptions& options) {
  return fields_of(options) +
         Field{"devices", &options.devices_file, "A JSON file of such settings, device by device", {"FILE"}};
}

Field credentials_field(std::string& file) {
  return {
      "credentials",
      &file,
      "A JSON file of SNMP credentials; by default the WEFT_SNMP_ variables, or else the community public",
      {"FILE"}};
}

Field snmp_port_field(unsigned& port) {
  return {"snmp_port", &port, "The UDP port of all agents; 0 for a free one", {.range = {0, UINT16_MAX}}};
}

Fields serve_fields(harness::ServeOptions& options) {
  const Fields own{analysis::seed_field(options.infiniband.seed),
                   {"ipoib",
                    &options.infiniband.ipoib,
                    "Hosts join IPoIB's broadcast group when your subnet manager brings them up",
                    {.needs = {"sm"}}},
                   {"socket",
                    &options.socket,
                    "Where to put the InfiniBand socket; by default in a new private folder",
                    {"PATH"}},
                   {"no_snmp", &options.no_snmp, "Serve InfiniBand only"}};
  const Fields snmp{snmp_port_field(options.snmp_port), credentials_field(options.agents.credentials_file)};
  return harness::fields_of(options.infiniband) + own +
         excluding("no_snmp", snmp + agent_fields(options.agents));
}

}  // namespace weft::cli
