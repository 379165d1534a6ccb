// Ethernet discovery's rules, the score and the report, on what the first line chooses: walk files, device
// settings or a rules file. After "edits", bytes change rows of an emulated network's walks.
#include "harness/ethernet/discovery_run.hpp"
#include "harness/ethernet/machine_model.hpp"
#include "harness/ethernet/snmp_options.hpp"
#include "report/text/ethernet_discovery.hpp"
#include "sim/snmp/quirk.hpp"
#include "tests/fuzz/fuzz.hpp"
#include "tests/fuzz/targets/packets.hpp"
#include "tests/fuzz/targets/walks.hpp"
#include "tests/helpers/ethernet_lab.hpp"

namespace weft::fuzz {
namespace {

const EthernetNetwork& lab_network() {
  static const EthernetNetwork network = test::lab();
  return network;
}

std::vector<snmp::Walk> lab_walks(const snmp::EmulationSettings& settings) {
  std::vector<snmp::Walk> walks;
  for (const snmp::Agent& agent : snmp::emulate(lab_network(), settings)) walks.push_back(*agent.values());
  return walks;
}

void discover_from(std::vector<snmp::Walk> walks, const eth::RuleSet& rules = {}) {
  eth::DiscoveryRun run = eth::discover_offline(std::move(walks), rules);
  run.score = eth::score(lab_network(), {"core", "rack1", "rack2"}, run.topology);
  render(run, {.explain = true});
  harness::join_networks(run.topology, std::nullopt);
}

void edit_row(std::vector<snmp::Tables>& devices, std::string_view& bytes) {
  const auto some_column = [&]() -> std::vector<snmp::Row>& {
    snmp::Tables& tables = devices[take_number(bytes) % devices.size()];
    return tables[snmp::columns()[take_number(bytes) % snmp::columns().size()].id];
  };
  std::vector<snmp::Row>& rows = some_column();
  const unsigned kind = take_number(bytes) % 9, place = take_number(bytes), value = take_number(bytes);
  if (rows.empty()) rows.push_back({{place}, snmp::integer(value)});
  const std::size_t at = place % rows.size();
  snmp::Row row = rows[at];
  if (kind == 0)
    row.value = snmp::integer(value < 250 ? value : static_cast<std::int32_t>(take_number(bytes, 4)));
  if (kind == 1) row.value = snmp::octets(std::string(take_bytes(bytes, value % 20)));
  if (kind == 2 && !row.value.bytes.empty()) row.value.bytes.back() = static_cast<char>(value);
  if (kind == 3) row.index[take_number(bytes) % row.index.size()] = value;
  if (kind == 4) row.index.resize(1 + value % 16, 1);
  if (kind == 5) {
    if (const auto& others = some_column(); !others.empty()) row.value = others[value % others.size()].value;
  }
  if (kind == 6) return rows.clear();
  if (kind == 7 || place < 128) rows.erase(rows.begin() + at);
  if (kind != 7) rows.push_back(std::move(row));
}

void edit_walks(std::string_view bytes) {
  const std::size_t quirk = take_number(bytes);
  snmp::DeviceSetting setting;
  if (quirk < snmp::quirks().size()) setting.quirks.emplace_back(snmp::quirks()[quirk].name);
  if (quirk >= 128) setting.profile = snmp::profiles()[quirk % snmp::profiles().size()].name;
  static std::map<std::size_t, std::vector<snmp::Walk>> made;
  if (!made.contains(quirk)) made[quirk] = lab_walks({.devices = {setting}});
  std::vector<snmp::Walk> walks = made[quirk];
  std::vector<snmp::Tables> devices;
  devices.reserve(walks.size());
  for (const snmp::Walk& walk : walks) devices.emplace_back(walk.values);
  while (!bytes.empty()) edit_row(devices, bytes);
  for (std::size_t i = 0; i < walks.size(); ++i) walks[i].values = devices[i].to_mib();
  discover_from(std::move(walks));
}

}  // namespace

void fuzz_ethernet_rules(std::string_view bytes) {
  const std::string_view kind = take_until(bytes, '\n');
  if (kind == "walks") discover_from(read_walk_files(bytes));
  if (kind == "edits") edit_walks(bytes);
  if (kind == "devices")
    discover_from(lab_walks(harness::emulation_settings({.devices_file = MemoryFile(bytes).path()}, 1)));
  if (kind == "rules") {
    eth::RuleSet rules;
    rules.read_file(MemoryFile(bytes).path());
    static const std::vector<snmp::Walk> walks = lab_walks({});
    discover_from(walks, rules);
  }
}

}  // namespace weft::fuzz
