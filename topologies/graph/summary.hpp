// What `weft info` says about a fabric.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "topologies/fabric.hpp"
#include "topologies/graph/anomalies.hpp"
#include "topologies/graph/distances.hpp"

namespace weft::graphs {

struct FabricCounts {
  std::size_t switches = 0;
  std::size_t hosts = 0;     // cabled adapter ports
  std::size_t adapters = 0;  // adapter nodes, without the aggregation nodes
  std::size_t machines = 0;  // computers, by the host names of their adapters
  std::size_t aggregation_nodes = 0;
  std::size_t routers = 0;
  std::size_t cables = 0;
  std::size_t switch_cables = 0;
  std::size_t parallel_cables = 0;  // between two switches that another cable joins already
  std::size_t free_switch_ports = 0;
  std::size_t lids = 0;
  std::size_t ethernet_switches = 0;
  std::size_t ethernet_hosts = 0;
  std::size_t ethernet_links = 0;
};

struct FabricSummary {
  std::string name;
  std::string family;
  FabricCounts counts;
  Lid top_lid{};
  unsigned highest_lmc = 0;
  std::map<unsigned, std::size_t> switches_by_ports;
  std::vector<std::pair<LinkRate, std::size_t>> cables_by_rate;  // the commonest first
  std::size_t parts = 0;
  SwitchDistances distances;
  std::vector<std::size_t> switches_by_tier;  // see `switch_tiers`
  /// The highest ratio of a switch's host bandwidth to that of its cables to other switches. By cable counts
  /// where a rate is unknown; nothing if no switch has both.
  std::optional<double> oversubscription;
  std::vector<Anomaly> anomalies;
};

FabricCounts count_contents(const Fabric& fabric);
FabricSummary summarize(const Fabric& fabric);

}  // namespace weft::graphs
