#include "topologies/switch_graph.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace weft {
namespace {

/// Where each switch's run begins in `items`, which are sorted by switch, and where the last run ends.
template <class Items, class Owner>
std::vector<std::uint32_t> run_starts(const Items& items, Owner owner, std::size_t switch_count) {
  std::vector<std::uint32_t> first(switch_count + 1);
  for (const auto& item : items) {
    if (item.*owner != no_switch) ++first[raw(item.*owner) + 1];
  }
  std::partial_sum(first.begin(), first.end(), first.begin());
  return first;
}

}  // namespace

SwitchGraph::SwitchGraph(const FabricDraft& draft) {
  number_switches(draft);
  add_channels(draft);
  add_endpoints(draft);
}

void SwitchGraph::number_switches(const FabricDraft& draft) {
  for (const NodeId node : draft.nodes.ids()) {
    if (draft.nodes[node].is_switch()) nodes_.push_back(node);
  }
  std::ranges::sort(nodes_, {}, [&](NodeId node) { return draft.nodes[node].guid; });
  switch_by_node_.assign(draft.nodes.size(), no_switch);
  first_port_.push_back(0);
  for (const SwitchId id : switches()) {
    switch_by_node_[nodes_[id]] = id;
    first_port_.push_back(first_port_.back() + draft.nodes[nodes_[id]].ports.size());
  }
}

void SwitchGraph::add_channels(const FabricDraft& draft) {
  for (const Cable& cable : draft.cables) {
    const SwitchId a = switch_of(cable.a.node);
    const SwitchId b = switch_of(cable.b.node);
    if (a == no_switch || b == no_switch) continue;
    channels_.push_back({a, b, no_channel, cable.a.port, cable.rate});
    channels_.push_back({b, a, no_channel, cable.b.port, cable.rate});
  }
  std::ranges::sort(channels_, {}, [](const Channel& c) { return std::tuple(c.from, c.port); });
  first_channel_ = run_starts(channels_, &Channel::from, switch_count());

  channel_by_port_.assign(first_port_.back(), no_channel);
  for (const ChannelId id : channels_.ids()) {
    channel_by_port_[first_port_[raw(channels_[id].from)] + raw(channels_[id].port)] = id;
  }
  for (const Cable& cable : draft.cables) {
    if (switch_of(cable.a.node) == no_switch || switch_of(cable.b.node) == no_switch) continue;
    const ChannelId there = channel_at(switch_of(cable.a.node), cable.a.port);
    const ChannelId back = channel_at(switch_of(cable.b.node), cable.b.port);
    channels_[there].reverse = back;
    channels_[back].reverse = there;
  }
}

void SwitchGraph::add_endpoints(const FabricDraft& draft) {
  const auto add = [&](PortRef port, PortRef switch_side) {
    const Node& node = draft.nodes[port.node];
    endpoints_.push_back(
        {port, node.kind, node.ports[port.port], switch_of(switch_side.node), switch_side.port});
  };
  for (const NodeId node : nodes_) add({node, management_port}, {node, management_port});
  for (const Cable& cable : draft.cables) {
    if (switch_of(cable.a.node) == no_switch) add(cable.a, cable.b);
    if (switch_of(cable.b.node) == no_switch) add(cable.b, cable.a);
  }
  std::ranges::sort(endpoints_, {},
                    [](const Endpoint& e) { return std::tuple(e.attached, e.switch_port, e.address.lid); });
  first_endpoint_ = run_starts(endpoints_, &Endpoint::attached, switch_count());

  hosts_at_.assign(switch_count(), 0);
  for (const Endpoint& endpoint : endpoints_) {
    if (!endpoint.is_host()) continue;
    ++host_count_;
    if (endpoint.attached != no_switch) ++hosts_at_[endpoint.attached];
  }
}

}  // namespace weft
