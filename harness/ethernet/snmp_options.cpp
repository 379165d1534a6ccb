#include "harness/ethernet/snmp_options.hpp"

#include <set>

#include "support/json_input.hpp"
#include "wire/snmp/walk_files.hpp"

namespace weft::harness {

snmp::EmulationSettings emulation_settings(const AgentOptions& options, std::uint64_t seed) {
  snmp::EmulationSettings settings{.seed = seed};
  if (!options.devices_file.empty()) {
    const JsonValue file = read_json_file(options.devices_file);
    file.require_format("weft-ethernet-devices", 1);
    file.allow_keys({"format", "version", "devices"});
    settings.devices = snmp::read_device_settings(file.at("devices"));
  }
  settings.devices.push_back(
      {.profile = options.profile, .aged = options.aged, .loss = options.loss, .delay_ms = options.delay_ms});
  for (const std::string& quirk : options.quirks) {
    const std::size_t equals = quirk.find('=');
    settings.devices.push_back({.match = equals == std::string::npos ? "*" : quirk.substr(equals + 1),
                                .quirks = {quirk.substr(0, equals)}});
  }
  return settings;
}

std::vector<snmp::Credential> credentials_or_public(const std::string& file) {
  return snmp::load_credentials(file).value_or(std::vector{snmp::Credential{}});
}

std::size_t export_snmprec(const std::vector<snmp::Agent>& agents, const std::string& folder) {
  snmp::WalkFolder walks(folder);
  std::set<std::string> names;
  for (const snmp::Agent& agent : agents) {
    if (names.insert(agent.name).second) walks.add(*agent.values());
  }
  walks.commit();
  return names.size();
}

}  // namespace weft::harness
