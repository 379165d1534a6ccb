#include "report/text/ethernet_lists.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "harness/ethernet/expected_links.hpp"
#include "report/text/text_table.hpp"
#include "sim/snmp/quirk.hpp"
#include "support/json.hpp"

namespace weft {

Rendered render_quirks() {
  constexpr std::string_view scopes[] = {"switches", "switches, routers, hosts", "unmanaged switches",
                                         "hosts", "switches, routers"};
  std::vector<TextRow> quirks{{"quirk", "for", "effect"}};
  std::vector<TextRow> profiles{{"profile", "quirks"}};
  Json json;
  for (const snmp::Quirk& quirk : snmp::quirks()) {
    quirks.push_back(
        {std::string(quirk.name), std::string(scopes[raw(quirk.scope)]), std::string(quirk.summary)});
    json["quirks"].push_back(
        {{"name", quirk.name}, {"for", scopes[raw(quirk.scope)]}, {"summary", quirk.summary}});
  }
  for (const snmp::Profile& profile : snmp::profiles()) {
    profiles.push_back({std::string(profile.name), fmt::format("{}", fmt::join(profile.quirks, ", "))});
    json["profiles"].push_back({{"name", profile.name}, {"quirks", profile.quirks}});
  }
  profiles.push_back({"mixed", "each of the above in turn"});
  return {text_table(quirks) + "\n" + text_table(profiles), json_text(json)};
}

Rendered render(const eth::RuleSet& rules) {
  std::vector<TextRow> rows{{"rule", "phase", "does"}};
  Json list = Json::array();
  for (const eth::Rule* rule : rules.active()) {
    rows.push_back({rule->name, std::string(rule->phase()), rule->summary});
    list.push_back({{"name", rule->name}, {"phase", rule->phase()}, {"summary", rule->summary}});
  }
  return {text_table(rows), json_text({{"rules", list}})};
}

Rendered render(const snmp::Server& server) {
  std::vector<TextRow> rows{{"agent", "answers at"}};
  Json agents = Json::array();
  for (const snmp::Agent& agent : server.agents()) {
    rows.push_back({agent.name, fmt::format("{}:{}", to_string(agent.address), server.port())});
    agents.push_back({{"name", agent.name}, {"address", to_string(agent.address)}});
  }
  return {text_table(rows), json_text({{"port", server.port()}, {"agents", agents}})};
}

Rendered render_export(std::size_t agents, const std::string& folder) {
  return {fmt::format("wrote the values of {} agents to {}\n", with_commas(agents), folder),
          json_text({{"agents", agents}, {"folder", folder}})};
}

Rendered render(const harness::Shrunk& shrunk) {
  struct Part {
    const char* key;
    const char* label;
    std::size_t harness::ScenarioSize::*count;
  };
  using Size = harness::ScenarioSize;
  const bool of_walks = !shrunk.walks_folder.empty();
  const auto parts =
      of_walks ? std::vector<Part>{{"stages", "stages", &Size::stages},
                                   {"agents", "agents", &Size::agents},
                                   {"tables", "tables", &Size::tables},
                                   {"values", "values", &Size::values},
                                   {"expected_links", "expected links", &Size::expected_links}}
               : std::vector<Part>{{"stages", "stages", &Size::stages},
                                   {"infiniband_nodes", "InfiniBand nodes", &Size::infiniband_nodes},
                                   {"infiniband_cables", "InfiniBand cables", &Size::infiniband_cables},
                                   {"ethernet_devices", "Ethernet devices", &Size::ethernet_devices},
                                   {"ethernet_links", "Ethernet links", &Size::ethernet_links},
                                   {"device_settings", "device settings", &Size::device_settings}};
  std::vector<TextRow> rows{{"", "before", "after"}};
  Json json{{"failure", shrunk.failure}, {"trials", shrunk.trials}, {"scenario", shrunk.scenario_file}};
  std::string written = shrunk.scenario_file;
  if (!shrunk.links_file.empty()) {
    json["links"] = shrunk.links_file;
    written += ", " + shrunk.links_file;
  }
  const std::string& network = of_walks ? shrunk.walks_folder : shrunk.fabric_file;
  json[of_walks ? "walks" : "fabric"] = network;
  for (const Part& part : parts) {
    rows.push_back(
        {part.label, with_commas(shrunk.before.*part.count), with_commas(shrunk.after.*part.count)});
    json["before"][part.key] = shrunk.before.*part.count;
    json["after"][part.key] = shrunk.after.*part.count;
  }
  return {fmt::format("{}\n\n{}\n{} trials; wrote {} and {}\n", shrunk.failure, text_table(rows),
                      with_commas(shrunk.trials), written, network),
          json_text(json)};
}

Rendered render(const harness::AnonymizedWalks& result, const std::string& folder) {
  const eth::Score& check = result.self_check;
  std::string text =
      fmt::format("wrote {} agents to {}: {} values, and {} left out\n", with_commas(result.walks.size()),
                  folder, with_commas(result.values_kept), with_commas(result.values_left_out));
  text += check.passed()
              ? fmt::format("discovery finds the same {} links in them\n", with_commas(check.found))
              : "discovery finds other links in them:\n" + fault_lines(check);
  return {text, json_text({{"folder", folder},
                           {"agents", result.walks.size()},
                           {"values", result.values_kept},
                           {"values_left_out", result.values_left_out},
                           {"links", check.found},
                           {"same_links", check.passed()},
                           {"missing", check.missing},
                           {"wrong", check.wrong}})};
}

}  // namespace weft
