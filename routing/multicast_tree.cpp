#include "routing/multicast_tree.hpp"

#include <algorithm>

#include "topologies/graph/breadth_first.hpp"

namespace weft {

MulticastTree::MulticastTree(const SwitchGraph& graph, const MulticastGroup& spanning)
    : top_(graph.switch_count(), no_switch) {
  const auto follow_tree = [&](SwitchId at, const auto& visit) {
    for (const SwitchPort down : spanning.ports_at(at)) {
      const ChannelId id = graph.channel_at(at, down.port);
      if (id == no_channel) continue;
      const Channel& up = graph.channels()[graph.channels()[id].reverse];
      if (visit(up.from)) branches_.push_back({{up.from, up.port}, down});
    }
  };
  graphs::BreadthFirst search(graph.switch_count());
  for (const SwitchId top : graph.switches()) {
    for (const SwitchId id : search.spread(top, follow_tree)) top_[id] = top;
  }
}

MulticastGroup MulticastTree::cut(Lid lid, const std::vector<SwitchPort>& members) const {
  if (members.size() < 2) return {lid};
  MulticastGroup group{lid, members};
  IdVector<SwitchId, std::size_t> below(top_.size());
  for (const SwitchPort member : members) ++below[member.at];
  for (std::size_t i = branches_.size(); i-- > 0;)
    below[branches_[i].parent.at] += below[branches_[i].child.at];
  for (const auto [child, parent] : branches_) {
    if (below[child.at] > 0 && below[child.at] < below[top_[child.at]])
      group.ports.insert(group.ports.end(), {child, parent});
  }
  std::sort(group.ports.begin(), group.ports.end());
  return group;
}

}  // namespace weft
