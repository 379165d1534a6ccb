// The files of Ethernet discovery: snmpwalk output and snmprec, carried on through every rule, the score and
// the report; target lists and scopes; credentials; device settings; rules and site facts; and the CSV file
// of another tool's links. The first line chooses. After "edits", bytes change rows of an emulated network's
// walks.
#include "harness/ethernet/discovery_run.hpp"
#include "harness/ethernet/links_csv.hpp"
#include "harness/ethernet/machine_model.hpp"
#include "harness/ethernet/snmp_options.hpp"
#include "report/ethernet_discovery.hpp"
#include "sim/snmp/quirk.hpp"
#include "support/error.hpp"
#include "tests/fuzz/fuzz.hpp"
#include "tests/fuzz/targets/packets.hpp"
#include "tests/helpers/ethernet_lab.hpp"
#include "wire/snmp/walk_files.hpp"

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
  join_networks(run.topology, std::nullopt);
}

/// Form feeds part the files. One that starts with @ is a VLAN of the device before it.
std::vector<snmp::Walk> read_walk_files(std::string_view bytes) {
  std::vector<snmp::Walk> walks;
  while (!bytes.empty() && walks.size() < 8) {
    std::string_view text = take_until(bytes, '\f');
    const std::string vlan(text.starts_with('@') && !walks.empty() ? take_until(text, '\n').substr(1) : "");
    auto mib = snmp::parse_walk(text_file(text));
    if (!mib) continue;
    const std::string saved = snmp::snmprec_text(*mib);
    require(snmp::snmprec_text(snmp::parse_snmprec({"saved", saved})) == saved, "a walk can be saved");
    if (vlan.empty()) walks.push_back({std::to_string(walks.size())});
    (vlan.empty() ? walks.back().values : walks.back().contexts[vlan]) = std::move(*mib);
  }
  return walks;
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

void read_target_list(const std::string& path) {
  const std::vector<snmp::Endpoint> targets = eth::parse_targets({"@" + path});
  const std::vector<snmp::Endpoint> ends{targets.front(), targets[targets.size() / 2], targets.back()};
  for (const snmp::Endpoint end : ends)
    require(eth::Scope::of(ends).contains(end.address), "a target is in scope");
}

void read_credentials(const std::string& path) {
  try {
    snmp::LocalKeys(snmp::Login(credentials_or_public(path).back()), "engine");
  } catch (const InputError& error) {
    require(std::string_view(error.what()).find("s3cret") == std::string_view::npos, "no secret is quoted");
  }
}

}  // namespace

void fuzz_ethernet_files(std::string_view bytes) {
  const std::string_view kind = take_until(bytes, '\n');
  if (kind == "values") read_walk_files(bytes);  // many times as fast as the next
  if (kind == "walks") discover_from(read_walk_files(bytes));
  if (kind == "edits") edit_walks(bytes);
  if (kind == "targets") read_target_list(MemoryFile(bytes).path());
  if (kind == "scope") eth::parse_range(bytes);
  if (kind == "credentials") read_credentials(MemoryFile(bytes).path());
  if (kind == "devices")
    discover_from(lab_walks(emulation_settings({.devices_file = MemoryFile(bytes).path()}, 1)));
  if (kind == "links")
    render(eth::score(lab_network(), {"core"}, eth::read_links_csv(text_file(bytes))), true);
  if (kind == "rules") {
    eth::RuleSet rules;
    rules.read_file(MemoryFile(bytes).path());
    static const std::vector<snmp::Walk> walks = lab_walks({});
    discover_from(walks, rules);
  }
}

}  // namespace weft::fuzz
