#include "harness/ethernet/discovery_run.hpp"

#include "harness/ethernet/links_csv.hpp"
#include "sim/snmp/server.hpp"
#include "support/stopwatch.hpp"

namespace weft::eth {
namespace {

/// The scope is the served addresses, so no address inside a table can lead anywhere else.
PolledNetwork poll_agents(std::vector<snmp::Agent> agents, const DiscoverySetup& setup) {
  const snmp::Server server(std::move(agents),
                            {.credentials = setup.collect.credentials, .seed = setup.emulation.seed});
  CollectOptions options = setup.collect;
  options.targets = server.endpoints();
  options.scope = Scope::of(options.targets);
  if (options.crawl != Crawl::No && !options.targets.empty()) options.targets = {options.targets.back()};
  PolledNetwork polled{collect(options, setup.rules)};
  std::set<std::string> labels;
  for (const snmp::Walk& walk : polled.collection.walks) labels.insert(walk.label);
  for (const snmp::Agent& agent : server.agents()) {
    if (labels.contains(to_string(agent.address))) polled.answered.insert(agent.name);
  }
  return polled;
}

DiscoveryRun infer(Collection collection, const RuleSet& rules, const Stopwatch& since_start) {
  DiscoveryRun run{.collection = std::move(collection), .poll_seconds = since_start.seconds()};
  run.topology = infer_topology(run.collection.walks, rules);
  run.rule_seconds = since_start.seconds() - run.poll_seconds;
  return run;
}

/// Links that join the same two true ports as an earlier one.
std::vector<std::string> repeated_links(const EthernetNetwork& truth, const Topology& listed) {
  const TrueEnds ends(truth);
  std::map<std::set<std::pair<EthernetDeviceId, std::vector<std::uint32_t>>>, std::string> first;
  std::vector<std::string> repeated;
  for (const Link& link : listed.links) {
    auto a = ends.find(link.a, false), b = ends.find(link.b, false);
    if (!a || !b || a->is_bmc || b->is_bmc) continue;
    for (TrueEnd* end : {&*a, &*b}) {
      if (truth.devices[end->device].is_host()) end->ports.clear();  // the other end tells which port
    }
    const std::string text = fmt::format("{} - {}", to_string(link.a), to_string(link.b));
    const auto [entry, fresh] = first.try_emplace({{a->device, a->ports}, {b->device, b->ports}}, text);
    if (!fresh) repeated.push_back(fmt::format("{} repeats {}", text, entry->second));
  }
  return repeated;
}

}  // namespace

PolledNetwork poll_emulated(const EthernetNetwork& truth, const DiscoverySetup& setup) {
  return poll_agents(snmp::emulate(truth, setup.emulation), setup);
}

RuleSet rules_for(const EthernetNetwork& truth, const DiscoverySetup& setup) {
  RuleSet rules = setup.rules;
  if (!setup.inventory || !rules.site.hosts.empty()) return rules;
  for (const EthernetDevice& device : truth.devices) {
    if (!device.is_host()) continue;
    InventoryHost& host = rules.site.hosts.emplace_back(InventoryHost{device.name});
    for (const EthernetPort& port : device.ports) host.interfaces.emplace_back(port.name, port.mac);
    if (device.bmc) host.bmc = device.bmc->mac;
  }
  return rules;
}

DiscoveryRun discover_emulated(const EthernetNetwork& truth, const DiscoverySetup& setup) {
  const Stopwatch stopwatch;
  PolledNetwork polled = poll_emulated(truth, setup);
  DiscoveryRun run = infer(std::move(polled.collection), rules_for(truth, setup), stopwatch);
  run.score = score(truth, polled.answered, run.topology);
  return run;
}

DiscoveryRun discover_replayed(std::vector<snmp::Walk> walks, const DiscoverySetup& setup) {
  const Stopwatch stopwatch;
  const std::vector<snmp::Agent> agents = snmp::replay_agents(std::move(walks));
  Collection collection = poll_agents(agents, setup).collection;
  std::map<std::string, std::string> labels;
  for (const snmp::Agent& agent : agents) labels[to_string(agent.address)] = agent.name;
  for (snmp::Walk& walk : collection.walks) walk.label = labels.at(walk.label);
  return infer(std::move(collection), setup.rules, stopwatch);
}

DiscoveryRun discover_offline(std::vector<snmp::Walk> walks, const RuleSet& rules) {
  return infer({std::move(walks)}, rules, Stopwatch());
}

DiscoveryRun discover_live(const DiscoverySetup& setup) {
  const Stopwatch stopwatch;
  return infer(collect(setup.collect, setup.rules), setup.rules, stopwatch);
}

Score score_links_file(const EthernetNetwork& truth, const snmp::EmulationSettings& emulation,
                       const std::string& path) {
  const Topology links = read_links_csv(read_text_file(path));
  std::set<std::string> polled;
  for (const snmp::Agent& agent : snmp::emulate(truth, emulation)) polled.insert(agent.name);
  Score result = score(truth, polled, links);
  if (result.duplicates > 0) result.repeated = repeated_links(truth, links);
  return result;
}

}  // namespace weft::eth
