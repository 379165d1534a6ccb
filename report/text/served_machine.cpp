#include "report/text/served_machine.hpp"

#include <nlohmann/json.hpp>

#include "report/text/ethernet_lists.hpp"
#include "report/text/text_table.hpp"
#include "support/json.hpp"

namespace weft {

Rendered render(const harness::ServedMachine& machine) {
  const Fabric& fabric = machine.fabric();
  const std::string attached =
      describe(fabric.node(machine.default_port().node), machine.default_port().port);
  std::vector<TextRow> rows{{"serving", fmt::format("{}: {} switches, {} hosts", fabric.name(),
                                                    with_commas(fabric.graph().switch_count()),
                                                    with_commas(fabric.graph().host_count()))},
                            {"socket", machine.socket()},
                            {"attach at", attached}};
  for (const std::string& fault : machine.faults()) rows.push_back({"fault", fault});

  Json json{{"switches", fabric.graph().switch_count()},
            {"hosts", fabric.graph().host_count()},
            {"socket", machine.socket()},
            {"attach", attached},
            {"faults", machine.faults()}};
  if (const snmp::Server* server = machine.agents(); server != nullptr && !server->agents().empty()) {
    const snmp::Agent& last = server->agents().back();
    rows.push_back({"SNMP", fmt::format("{} agents on UDP port {}, such as {} at {}; --json lists all",
                                        with_commas(server->agents().size()), server->port(), last.name,
                                        to_string(last.address))});
    json["snmp"] = Json::parse(render(*server).json);
  }
  json["environment"] = Json::object();
  for (const auto& [name, value] : machine.environment()) json["environment"][name] = value;
  return {text_table(rows) + "\nRun programs with `weft exec SOCKET -- COMMAND`. Ctrl-C stops the server.\n",
          json_text(json)};
}

Rendered render_faults(const std::vector<std::string>& effects) {
  std::string text;
  for (const std::string& line : effects) text += line + '\n';
  return {text, json_text({{"faults", effects}})};
}

}  // namespace weft
