// The files of Ethernet discovery: snmpwalk output and snmprec; target lists and scopes; credentials; device
// settings; rules and site facts; and the CSV file of another tool's links. The first line chooses.
#include "discovery/ethernet/targets.hpp"
#include "harness/ethernet/discovery_run.hpp"
#include "harness/ethernet/links_csv.hpp"
#include "harness/ethernet/snmp_options.hpp"
#include "report/text/ethernet_discovery.hpp"
#include "support/error.hpp"
#include "tests/fuzz/targets/walks.hpp"
#include "tests/helpers/ethernet_lab.hpp"

namespace weft::fuzz {
namespace {

void read_target_list(const std::string& path) {
  eth::CollectOptions options;
  eth::set_targets(options, {"@" + path}, {}, [](const std::string& name) {
    return std::vector{snmp::InetAddress::from_bytes(name).value_or(Ipv4Address{0x7f000001})};
  });
  const std::vector<snmp::Endpoint>& targets = options.targets;
  for (const snmp::Endpoint& end : {targets.front(), targets[targets.size() / 2], targets.back()}) {
    require(options.scope.contains(end.address) && end.address.is_unicast(),
            "a target is unicast and in scope");
    require(snmp::parse_inet_address(to_string(end.address)) == end.address, "an address reads back");
  }
}

void read_credentials(const std::string& path) {
  try {
    snmp::LocalKeys(snmp::Login(harness::credentials_or_public(path).back()), "engine");
  } catch (const InputError& error) {
    require(std::string_view(error.what()).find("s3cret") == std::string_view::npos, "no secret is quoted");
  }
}

}  // namespace

void fuzz_ethernet_files(std::string_view bytes) {
  static const EthernetNetwork lab = test::lab();
  const std::string_view kind = take_until(bytes, '\n');
  if (kind == "walks") read_walk_files(bytes);
  if (kind == "targets") read_target_list(MemoryFile(bytes).path());
  if (kind == "scope") eth::parse_range(bytes);
  if (kind == "credentials") read_credentials(MemoryFile(bytes).path());
  if (kind == "devices") harness::emulation_settings({.devices_file = MemoryFile(bytes).path()}, 1);
  if (kind == "links") render(eth::score(lab, {"core"}, eth::read_links_csv(text_file(bytes))), true);
  if (kind == "rules") eth::RuleSet().read_file(MemoryFile(bytes).path());
}

}  // namespace weft::fuzz
