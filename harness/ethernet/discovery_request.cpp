#include "harness/ethernet/discovery_request.hpp"

#include "discovery/ethernet/plugin.hpp"
#include "discovery/ethernet/targets.hpp"
#include "harness/request_fields.hpp"
#include "support/error.hpp"
#include "wire/snmp/walk_files.hpp"

namespace weft::eth {

Field plugins_field(std::vector<std::string>& paths) {
  return {"plugins", &paths, "A plug-in with rules of your own", {.kind = "FILE", .flag = "--plugin"}};
}

Fields expected_links_fields(std::string& path, bool& partial) {
  Field links = harness::links_field(path);
  links.help = "A CSV file of the links to expect";
  return {
      links,
      {"partial", &partial, "The file lists only some links, so others are not wrong", {.needs = {"links"}}}};
}

DiscoverySetup setup_for(const DiscoveryRequest& request) {
  DiscoverySetup setup{.emulation = harness::emulation_settings(request.agents, request.seed),
                       .inventory = request.inventory};
  for (const std::string& path : request.plugins) load_rule_plugin(path, setup.rules);
  if (!request.rules_file.empty()) setup.rules.read_file(request.rules_file);
  for (const std::string& name : request.disabled) setup.rules.disable(name);
  CollectOptions& collect = setup.collect;
  collect.limits = request.limits;
  collect.credentials = harness::credentials_or_public(request.agents.credentials_file);
  collect.crawl = crawl_named(request.crawl);
  if (!request.targets.empty() && collect.crawl != Crawl::No && request.scope.empty()) {
    throw InputError("a crawl needs --scope, the addresses that it may contact");
  }
  set_targets(collect, request.targets, request.scope, snmp::resolve_host);
  return setup;
}

DiscoveryRun discover(const DiscoveryRequest& request, const DiscoverySetup& setup,
                      const std::optional<Fabric>& truth) {
  std::optional<snmp::WalkFolder> record;
  if (!request.record.empty()) record.emplace(request.record);  // a bad path shows before a long poll
  DiscoveryRun run;
  if (truth) {
    run = discover_emulated(truth->ethernet(), setup);
  } else if (!request.walks.empty()) {
    run = discover_offline(snmp::read_walks(request.walks), setup.rules);
  } else if (!request.replay.empty()) {
    run = discover_replayed(snmp::read_walks(request.replay), setup);
  } else if (!request.targets.empty()) {
    run = discover_live(setup);
  } else {
    throw InputError("give --emulate FABRIC, --walks DIR, --replay DIR or --target ADDR");
  }
  if (record) {
    for (const snmp::Walk& walk : run.collection.walks) record->add(walk);
    record->commit();
  }
  return run;
}

}  // namespace weft::eth
