#include "routing/engines/common/source_groups.hpp"

#include <algorithm>
#include <map>

namespace weft {
namespace {

std::vector<SwitchId> switches_cabled_to(const Fabric& fabric, NodeId node) {
  std::vector<SwitchId> switches;
  for (const PortNumber port : fabric.node(node).external_ports()) {
    const auto peer = fabric.peer({node, port});
    if (peer && fabric.node(peer->node).is_switch()) switches.push_back(fabric.graph().switch_of(peer->node));
  }
  std::sort(switches.begin(), switches.end());
  switches.erase(std::unique(switches.begin(), switches.end()), switches.end());
  return switches;
}

}  // namespace

SourceGroups::SourceGroups(const Fabric& fabric) : fabric_(fabric) {
  const SwitchGraph& graph = fabric.graph();
  for (const SwitchId id : graph.switches()) groups_.push_back({{id}});
  if (groups_.empty()) groups_.emplace_back();  // adapters cabled to each other still need a column
  std::map<std::vector<SwitchId>, std::uint32_t> shared;
  for (const Endpoint& endpoint : graph.endpoints()) {
    std::uint32_t group = endpoint.attached == no_switch ? 0 : raw(endpoint.attached);
    if (endpoint.kind != NodeKind::Switch && fabric.node(endpoint.port.node).port_count() > 1) {
      const std::vector<SwitchId> switches = switches_cabled_to(fabric, endpoint.port.node);
      if (switches.size() == 1) group = raw(switches[0]);
      if (switches.size() > 1) group = shared.emplace(switches, groups_.size()).first->second;
      if (group == groups_.size()) groups_.push_back({switches});
    }
    group_of_.push_back(group);
    if (endpoint.is_host() && endpoint.attached != no_switch) ++groups_[group].hosts;
  }
}

}  // namespace weft
