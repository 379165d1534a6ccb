#include "routing/engines/common/shortest_path_dag.hpp"

#include <algorithm>
#include <utility>

namespace weft {

ShortestPathDag::ShortestPathDag(const Adjacency& adjacency, SwitchId root)
    : adjacency_(adjacency),
      order_(adjacency.graph.switch_count()),
      position_(order_.size()),
      first_edge_(order_.size() + 1),
      parents_(adjacency.channel.size() / 2 + padding),
      channels_(parents_.size()) {
  move_root(root);
}

void ShortestPathDag::move_root(SwitchId root) {
  constexpr std::int32_t unseen = INT32_MAX;
  std::ranges::fill(position_, unseen);
  const std::uint16_t* neighbour = adjacency_.neighbour.data();
  const ChannelId* channel = adjacency_.channel.data();
  std::int32_t* position = position_.data();
  std::int32_t* parents = parents_.data();
  ChannelId* channels = channels_.data();

  order_[0] = root;
  position[raw(root)] = 0;
  std::int32_t found = 1;
  std::int32_t level_start = 0;
  std::int32_t level_end = 1;
  std::size_t edges = 0;
  for (std::int32_t at = 0; at < found; ++at) {
    if (at == level_end) level_start = std::exchange(level_end, found);
    const std::size_t last = adjacency_.first[raw(order_[at]) + 1];
    for (std::size_t i = adjacency_.first[raw(order_[at])]; i < last; ++i) {
      const std::int32_t other = position[neighbour[i]];
      if (other == unseen) [[unlikely]] {
        position[neighbour[i]] = found;
        order_[found++] = SwitchId{neighbour[i]};
        continue;
      }
      // Always write, and keep the entry only for a parent: there is no branch to mispredict.
      parents[edges] = other;
      channels[edges] = channel[i];
      edges += other < level_start ? 1 : 0;
    }
    first_edge_[at + 1] = edges;
  }
  size_ = found;
}

}  // namespace weft
