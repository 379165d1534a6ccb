#include "topologies/graph/summary.hpp"

#include <algorithm>
#include <set>

#include "topologies/graph/tiers.hpp"
#include "topologies/machines.hpp"

namespace weft::graphs {
namespace {

std::optional<double> oversubscription(const Fabric& fabric) {
  const SwitchGraph& graph = fabric.graph();
  const bool rated =
      std::ranges::all_of(fabric.cables(), [](const Cable& cable) { return data_rate_gbps(cable.rate) > 0; });
  const auto bandwidth = [&](LinkRate rate) { return rated ? data_rate_gbps(rate) : 1; };
  std::optional<double> highest;
  for (const SwitchId id : graph.switches()) {
    double down = 0;
    double up = 0;
    for (const EndpointId endpoint : graph.endpoints_at(id)) {
      const Endpoint& host = graph.endpoints()[endpoint];
      if (host.is_host()) down += bandwidth(fabric.cables()[*fabric.cable_at(host.port)].rate);
    }
    for (const ChannelId channel : graph.channels_from(id)) {
      if (graph.channels()[channel].to != id) up += bandwidth(graph.channels()[channel].rate);
    }
    if (down > 0 && up > 0) highest = std::max(highest.value_or(0), down / up);
  }
  return highest;
}

std::vector<std::pair<LinkRate, std::size_t>> count_rates(const Fabric& fabric) {
  std::map<std::pair<LinkSpeed, LinkWidth>, std::size_t, std::greater<>> counts;
  for (const Cable& cable : fabric.cables()) ++counts[{cable.rate.speed, cable.rate.width}];
  std::vector<std::pair<LinkRate, std::size_t>> rates;
  rates.reserve(counts.size());
  for (const auto& [rate, count] : counts) rates.emplace_back(LinkRate{rate.second, rate.first}, count);
  std::ranges::stable_sort(rates, std::greater<>(), [](const auto& entry) { return entry.second; });
  return rates;
}

}  // namespace

FabricCounts count_contents(const Fabric& fabric) {
  const SwitchGraph& graph = fabric.graph();
  const auto nodes_of = [&](NodeKind kind) -> std::size_t {
    return std::ranges::count(fabric.nodes(), kind, &Node::kind);
  };
  FabricCounts counts{.switches = graph.switch_count(),
                      .hosts = graph.host_count(),
                      .adapters = nodes_of(NodeKind::Adapter),
                      .machines = machines(fabric.draft()).size(),
                      .aggregation_nodes = nodes_of(NodeKind::Aggregation),
                      .routers = nodes_of(NodeKind::Router),
                      .cables = fabric.cables().size(),
                      .switch_cables = graph.channels().size() / 2,
                      .ethernet_links = fabric.ethernet().links.size()};
  for (const SwitchId id : graph.switches()) {
    std::set<SwitchId> neighbours;
    for (const ChannelId channel : graph.channels_from(id)) {
      const SwitchId to = graph.channels()[channel].to;
      if (id < to && !neighbours.insert(to).second) ++counts.parallel_cables;
    }
    counts.free_switch_ports +=
        fabric.node(id).port_count() + 1 - graph.channels_from(id).size() - graph.endpoints_at(id).size();
  }
  for (const Endpoint& endpoint : graph.endpoints()) counts.lids += endpoint.address.lid_count();
  for (const EthernetDevice& device : fabric.ethernet().devices)
    ++(device.is_host() ? counts.ethernet_hosts : counts.ethernet_switches);
  return counts;
}

FabricSummary summarize(const Fabric& fabric) {
  const SwitchGraph& graph = fabric.graph();
  FabricSummary summary{.name = fabric.name(),
                        .family = fabric.draft().family,
                        .counts = count_contents(fabric),
                        .top_lid = fabric.top_lid(),
                        .cables_by_rate = count_rates(fabric),
                        .parts = connected_parts(graph).size(),
                        .distances = switch_distances(graph),
                        .oversubscription = oversubscription(fabric),
                        .anomalies = find_anomalies(fabric)};
  for (const Endpoint& endpoint : graph.endpoints())
    summary.highest_lmc = std::max<unsigned>(summary.highest_lmc, endpoint.address.lmc);
  for (const SwitchId id : graph.switches()) ++summary.switches_by_ports[fabric.node(id).port_count()];
  for (const unsigned tier : switch_tiers(fabric)) {
    if (tier == no_tier) continue;
    summary.switches_by_tier.resize(std::max<std::size_t>(summary.switches_by_tier.size(), tier + 1));
    ++summary.switches_by_tier[tier];
  }
  return summary;
}

}  // namespace weft::graphs
