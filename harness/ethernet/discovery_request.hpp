// What `weft discover eth` was asked to do.
#pragma once

#include "harness/ethernet/discovery_run.hpp"
#include "harness/ethernet/snmp_options.hpp"
#include "support/fields.hpp"
#include "topologies/fabric.hpp"

namespace weft::eth {

struct DiscoveryRequest {
  // One of these four gives the agents.
  std::string fabric;
  std::string walks;
  std::string replay;
  std::vector<std::string> targets;

  harness::AgentOptions agents;
  std::uint64_t seed = 1;
  bool inventory = false;
  std::vector<std::string> plugins;
  std::string rules_file;
  std::vector<std::string> disabled;
  std::string crawl;  // "neighbours" or "arp"
  std::vector<std::string> scope;
  PollLimits limits;
  std::string record;
};

constexpr Crawl crawl_named(std::string_view name) {
  return name == "arp" ? Crawl::NeighboursAndArp : name == "neighbours" ? Crawl::Neighbours : Crawl::No;
}

Field plugins_field(std::vector<std::string>& paths);
/// `links` and `partial`.
Fields expected_links_fields(std::string& path, bool& partial);

/// Reads the rules, credentials, targets and scope. Throws InputError for a crawl of real agents without a
/// scope.
DiscoverySetup setup_for(const DiscoveryRequest& request);

/// `truth` is the loaded `request.fabric`, if there is one. Records the walks if asked to.
DiscoveryRun discover(const DiscoveryRequest& request, const DiscoverySetup& setup,
                      const std::optional<Fabric>& truth);

}  // namespace weft::eth
