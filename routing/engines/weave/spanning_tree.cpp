#include "routing/engines/weave/spanning_tree.hpp"

#include <algorithm>

#include "topologies/graph/tiers.hpp"

namespace weft::algorithms::weave {
namespace {

/// For each part, the switch that is nearest to the farthest of a few outlying ones.
std::vector<SwitchId> central_switches(const SwitchGraph& graph) {
  constexpr int outliers = 4;
  const graphs::Neighbours neighbours = graphs::neighbours_of(graph);
  const std::vector<std::vector<SwitchId>> parts = graphs::connected_parts(graph);
  std::vector<SwitchId> centres;
  centres.reserve(parts.size());
  for (const std::vector<SwitchId>& part : parts) centres.push_back(std::ranges::min(part));
  IdVector<SwitchId, unsigned> farthest(graph.switch_count());
  for (int round = 0; round < outliers; ++round) {
    const IdVector<SwitchId, unsigned> from_centre = graphs::hops_from(neighbours, centres);
    std::vector<SwitchId> outlying;
    outlying.reserve(parts.size());
    for (const std::vector<SwitchId>& part : parts)
      outlying.push_back(
          std::ranges::max(part, {}, [&](SwitchId at) { return std::pair(from_centre[at], at); }));
    const IdVector<SwitchId, unsigned> hops = graphs::hops_from(neighbours, outlying);
    for (const SwitchId at : graph.switches()) farthest[at] = std::max(farthest[at], hops[at]);
    for (std::size_t i = 0; i < parts.size(); ++i)
      centres[i] = std::ranges::min(parts[i], {}, [&](SwitchId at) { return std::pair(farthest[at], at); });
  }
  return centres;
}

}  // namespace

SpanningTree::SpanningTree(const Turns& turns, std::vector<ChannelId> cables)
    : turns_(&turns), cables_(std::move(cables)), entering_(turns.graph.switch_count()) {
  for (const ChannelId cable : cables_) {
    for (const ChannelId in : {cable, turns.reverse(cable)}) entering_[turns.to(in)].push_back(in);
  }
}

SpanningTree SpanningTree::along_routes(const Fabric& fabric, const Turns& turns,
                                        const ForwardingTables& tables) {
  std::vector<ChannelId> cables;
  for (const SwitchId centre : central_switches(turns.graph)) {
    const std::span<const PortNumber> row = tables.toward(fabric.node(centre).address(management_port).lid);
    for (const SwitchId at : turns.graph.switches()) {
      if (const ChannelId out = turns.graph.channel_at(at, row[raw(at)]); out != no_channel)
        cables.push_back(out);
    }
  }
  return {turns, std::move(cables)};
}

void SpanningTree::routes_to(SwitchId root, RouteTree& tree) const {
  tree.branches.assign(entering_.size(), {});
  tree.branches[root].hops = 0;
  tree.order.assign(1, root);
  for (std::size_t i = 0; i < tree.order.size(); ++i) {
    const SwitchId near = tree.order[i];
    for (const ChannelId in : entering_[near]) {
      RouteTree::Branch& far = tree.branches[turns_->from(in)];
      if (far.hops != RouteTree::unreached) continue;
      far = {in, 0, static_cast<std::uint16_t>(near),
             static_cast<std::uint16_t>(tree.branches[near].hops + 1)};
      tree.order.push_back(turns_->from(in));
    }
  }
}

}  // namespace weft::algorithms::weave
