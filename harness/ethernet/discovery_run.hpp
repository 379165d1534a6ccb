// Ethernet discovery from start to finish: on an emulated network, on recordings, or on real agents.
#pragma once

#include "discovery/ethernet/collector.hpp"
#include "harness/ethernet/score.hpp"
#include "sim/snmp/emulation.hpp"

namespace weft::eth {

struct DiscoverySetup {
  RuleSet rules;
  snmp::EmulationSettings emulation;
  /// Whether the rules are given the true hosts' names and MAC addresses, as a DHCP server has them.
  bool inventory = false;
  /// Where agents are emulated or replayed, they are the targets and the whole scope, and a crawl starts at
  /// the last.
  CollectOptions collect;
};

struct DiscoveryRun {
  Collection collection;
  Topology topology;
  std::optional<Score> score;
  bool against_list = false;  // the score is against a file of expected links
  double poll_seconds = 0;
  double rule_seconds = 0;

  /// Without a truth to score against, an agent must have answered.
  bool passed() const {
    return (!score || score->passed()) && ((score && !against_list) || !collection.walks.empty());
  }
};

DiscoveryRun discover_emulated(const EthernetNetwork& truth, const DiscoverySetup& setup = {});
/// Serves the walks on loopback and polls them.
DiscoveryRun discover_replayed(std::vector<snmp::Walk> walks, const DiscoverySetup& setup = {});
DiscoveryRun discover_offline(std::vector<snmp::Walk> walks, const RuleSet& rules = {});
DiscoveryRun discover_live(const DiscoverySetup& setup);

/// The two halves of `discover_emulated`, for trying many rule sets on one collection.
struct PolledNetwork {
  Collection collection;
  std::set<std::string> answered;  // the true names of the devices
};
PolledNetwork poll_emulated(const EthernetNetwork& truth, const DiscoverySetup& setup);
RuleSet rules_for(const EthernetNetwork& truth, const DiscoverySetup& setup);

/// Scores another tool's links, taking it to have polled every agent that the settings leave.
Score score_links_file(const EthernetNetwork& truth, const snmp::EmulationSettings& emulation,
                       const std::string& path);

}  // namespace weft::eth
