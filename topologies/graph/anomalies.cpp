#include "topologies/graph/anomalies.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "topologies/graph/bridges.hpp"
#include "topologies/graph/tiers.hpp"

namespace weft::graphs {
namespace {

using Cases = std::vector<AnomalyCase>;

AnomalyCase cable_case(const Fabric& fabric, CableId id) {
  const Cable& cable = fabric.cables()[id];
  AnomalyCase one{describe(fabric.node(cable.a.node), cable.a.port) + " - " +
                      describe(fabric.node(cable.b.node), cable.b.port),
                  {cable.a.node},
                  id};
  if (cable.b.node != cable.a.node) one.nodes.push_back(cable.b.node);
  return one;
}

template <class Test>
Cases cables_where(const Fabric& fabric, Test test) {
  Cases cases;
  for (const CableId id : fabric.cables().ids()) {
    if (test(fabric.cables()[id])) cases.push_back(cable_case(fabric, id));
  }
  return cases;
}

/// The greatest of the commonest values.
template <class T>
T commonest(const std::map<T, std::size_t>& counts) {
  const auto best = std::max_element(counts.rbegin(), counts.rend(),
                                     [](const auto& a, const auto& b) { return a.second < b.second; });
  return best == counts.rend() ? T{} : best->first;
}

Cases split_parts(const Fabric& fabric) {
  const auto parts = connected_parts(fabric.graph());
  Cases cases;
  for (std::size_t i = 1; i < parts.size(); ++i) {
    cases.push_back({fmt::format("{} and {} more switches", describe(fabric.node(parts[i].front())),
                                 parts[i].size() - 1)});
    for (const SwitchId id : parts[i]) cases.back().nodes.push_back(fabric.graph().node_of(id));
  }
  return cases;
}

Cases duplicate_port_guids(const Fabric& fabric) {
  std::map<Guid, PortRef> owners;
  Cases cases;
  for (const Endpoint& endpoint : fabric.graph().endpoints()) {
    const auto [owner, fresh] = owners.emplace(endpoint.address.guid, endpoint.port);
    if (fresh) continue;
    cases.push_back({fmt::format("{} on {} and {}", to_string(owner->first),
                                 describe(fabric.node(owner->second.node), owner->second.port),
                                 describe(fabric.node(endpoint.port.node), endpoint.port.port)),
                     {owner->second.node, endpoint.port.node}});
  }
  return cases;
}

Cases slow_cables(const Fabric& fabric) {
  Cases cases;
  for (const SlowCable& slow : find_slow_cables(fabric)) {
    const Cable& cable = fabric.cables()[slow.cable];
    cases.emplace_back(cable_case(fabric, slow.cable)).text +=
        fmt::format(": {}, {:.0f} Gbit/s where {:.0f} is usual", to_string(cable.rate),
                    data_rate_gbps(cable.rate), data_rate_gbps(slow.usual));
  }
  return cases;
}

Cases single_cables(const Fabric& fabric) {
  Cases cases;
  for (const ChannelId id : bridge_channels(fabric.graph())) {
    const Channel& channel = fabric.graph().channels()[id];
    cases.push_back(
        cable_case(fabric, *fabric.cable_at({fabric.graph().node_of(channel.from), channel.port})));
  }
  return cases;
}

/// Compares switches of one size and tier, where at least three quarters agree.
Cases short_of_cables(const Fabric& fabric) {
  const SwitchGraph& graph = fabric.graph();
  const auto tiers = switch_tiers(fabric);
  std::map<std::pair<unsigned, unsigned>, std::vector<SwitchId>> classes;
  for (const SwitchId id : graph.switches()) classes[{tiers[id], fabric.node(id).port_count()}].push_back(id);
  Cases cases;
  for (const auto& [key, members] : classes) {
    std::map<std::size_t, std::size_t> degrees;
    for (const SwitchId id : members) ++degrees[graph.channels_from(id).size()];
    const std::size_t usual = commonest(degrees);
    if (4 * degrees[usual] < 3 * members.size()) continue;
    for (const SwitchId id : members) {
      const std::size_t degree = graph.channels_from(id).size();
      if (degree >= usual) continue;
      cases.push_back(
          {.text = fmt::format("{}: {} where {} is usual", describe(fabric.node(id)), degree, usual),
           .nodes = {graph.node_of(id)},
           .lacking = static_cast<unsigned>(usual - degree)});
    }
  }
  return cases;
}

Cases loopback_cables(const Fabric& fabric) {
  return cables_where(fabric, [](const Cable& cable) { return cable.a.node == cable.b.node; });
}

Cases adapter_cables(const Fabric& fabric) {
  return cables_where(fabric, [&](const Cable& cable) {
    return !fabric.node(cable.a.node).is_switch() && !fabric.node(cable.b.node).is_switch();
  });
}

Cases uncabled_nodes(const Fabric& fabric) {
  IdVector<NodeId, bool> cabled(fabric.nodes().size());
  for (const Cable& cable : fabric.cables()) cabled[cable.a.node] = cabled[cable.b.node] = true;
  Cases cases;
  for (const NodeId id : cabled.ids()) {
    if (!cabled[id]) cases.push_back({describe(fabric.node(id)), {id}});
  }
  return cases;
}

Cases shared_descriptions(const Fabric& fabric) {
  std::map<std::string_view, std::vector<NodeId>> uses;
  for (const NodeId id : fabric.nodes().ids()) {
    if (fabric.node(id).kind != NodeKind::Aggregation) uses[fabric.node(id).description].push_back(id);
  }
  Cases cases;
  for (const auto& [description, nodes] : uses) {
    if (nodes.size() > 1)
      cases.push_back({fmt::format("\"{}\" on {} nodes", description, nodes.size()), nodes});
  }
  return cases;
}

struct Check {
  std::string_view kind;
  std::string_view summary;
  Cases (*find)(const Fabric&);
};

constexpr auto checks = std::to_array<Check>({
    {"split", "parts cut off from the largest", split_parts},
    {"duplicate_port_guid", "port GUIDs used twice", duplicate_port_guids},
    {"slow_cable", "cables slower than is usual on their switches", slow_cables},
    {"single_cable", "cables whose loss would split the fabric", single_cables},
    {"few_switch_cables", "switches with fewer cables to switches than their like", short_of_cables},
    {"loopback_cable", "cables from a node to itself", loopback_cables},
    {"adapter_cable", "cables with no switch at either end", adapter_cables},
    {"uncabled_node", "nodes without a cable", uncabled_nodes},
    {"shared_description", "descriptions that several nodes have", shared_descriptions},
});

}  // namespace

std::vector<SlowCable> find_slow_cables(const Fabric& fabric) {
  std::map<std::pair<NodeId, NodeKind>, std::map<double, std::size_t>> rates;
  std::map<std::pair<NodeId, double>, LinkRate> spelled;
  for (const Cable& cable : fabric.cables()) {
    for (const PortRef end : {cable.a, cable.b}) spelled[{end.node, data_rate_gbps(cable.rate)}] = cable.rate;
    ++rates[{cable.a.node, fabric.node(cable.b.node).kind}][data_rate_gbps(cable.rate)];
    ++rates[{cable.b.node, fabric.node(cable.a.node).kind}][data_rate_gbps(cable.rate)];
  }
  std::vector<SlowCable> slow;
  for (const CableId id : fabric.cables().ids()) {
    const Cable& cable = fabric.cables()[id];
    std::optional<LinkRate> usual;
    for (const auto& [here, there] :
         {std::pair(cable.a.node, cable.b.node), std::pair(cable.b.node, cable.a.node)}) {
      if (!fabric.node(here).is_switch()) continue;
      const LinkRate common = spelled[{here, commonest(rates[{here, fabric.node(there).kind}])}];
      usual = std::ranges::min(usual.value_or(common), common, {}, data_rate_gbps);
    }
    const double rate = data_rate_gbps(cable.rate);
    if (rate > 0 && usual && rate < data_rate_gbps(*usual)) slow.push_back({id, *usual});
  }
  return slow;
}

std::vector<Anomaly> find_anomalies(const Fabric& fabric) {
  std::vector<Anomaly> anomalies;
  for (const Check& check : checks) {
    if (Cases cases = check.find(fabric); !cases.empty())
      anomalies.push_back({check.kind, check.summary, std::move(cases)});
  }
  return anomalies;
}

}  // namespace weft::graphs
