#include "report/text/served_machine.hpp"

#include <nlohmann/json.hpp>

#include "report/text/ethernet_lists.hpp"
#include "report/text/text_table.hpp"
#include "support/json.hpp"

namespace weft {

Rendered render(const harness::ServedMachine& machine) {
  const Fabric& fabric = machine.fabric();
  std::vector<TextRow> rows;
  Json json{{"switches", fabric.graph().switch_count()},
            {"hosts", fabric.graph().host_count()},
            {"socket", nullptr},
            {"attach", nullptr},
            {"faults", machine.faults()}};
  if (machine.has_infiniband()) {
    const std::string attached =
        describe(fabric.node(machine.default_port().node), machine.default_port().port);
    rows = {{"serving", fmt::format("{}: {} switches, {} hosts", fabric.name(),
                                    with_commas(fabric.graph().switch_count()),
                                    with_commas(fabric.graph().host_count()))},
            {"socket", machine.socket()},
            {"attach at", attached}};
    json["socket"] = machine.socket();
    json["attach"] = attached;
  } else {
    rows = {{"serving", fmt::format("{}: {} Ethernet devices, and no InfiniBand", fabric.name(),
                                    with_commas(fabric.ethernet().devices.size()))}};
  }
  for (const std::string& fault : machine.faults()) rows.push_back({"fault", fault});
  if (const snmp::Server* server = machine.agents(); server != nullptr && !server->agents().empty()) {
    const snmp::Agent& last = server->agents().back();
    rows.push_back({"SNMP", fmt::format("{} agents on UDP port {}, such as {} at {}; --json lists all",
                                        with_commas(server->agents().size()), server->port(), last.name,
                                        to_string(last.address))});
    json["snmp"] = Json::parse(render(*server).json);
  }
  json["environment"] = Json::object();
  for (const auto& [name, value] : machine.environment()) json["environment"][name] = value;
  const std::string_view advice =
      machine.has_infiniband() ? "Run programs with `weft exec SOCKET -- COMMAND`. " : "";
  return {fmt::format("{}\n{}Ctrl-C stops the server.\n", text_table(rows), advice), json_text(json)};
}

Rendered render_faults(const std::vector<std::string>& effects) {
  std::string text;
  for (const std::string& line : effects) text += line + '\n';
  return {text, json_text({{"faults", effects}})};
}

}  // namespace weft
