#include "routing/engines/common/tree.hpp"

#include <algorithm>
#include <numeric>

namespace weft::algorithms {

TreeReader::TreeReader(const SwitchGraph& graph) {
  for (const Channel& channel : graph.channels())
    unused_port_ = std::max(unused_port_, raw(channel.port) + 1U);
  for (const SwitchId at : graph.switches()) {
    const std::size_t first = steps_.size();
    steps_.resize(first + unused_port_ + 1, {.next_number = static_cast<std::uint16_t>(at)});
    std::uint8_t slot = 0;
    for (const ChannelId id : graph.channels_from(at)) {
      const Channel& channel = graph.channels()[id];
      steps_[first + raw(channel.port)] = {id, static_cast<std::uint16_t>(channel.to), slot++};
    }
  }
}

void TreeReader::read(std::span<const PortNumber> row, StepTree& tree) const {
  tree.resize(row.size());
  const unsigned unused_port = unused_port_;
  const TreeStep* steps = steps_.data();
  TreeStep* out = tree.data();
  for (const PortNumber port : row) {
    *out++ = steps[std::min<unsigned>(raw(port), unused_port)];
    steps += unused_port + 1;
  }
}

void sort_outward(const StepTree& tree, std::vector<SwitchId>& order) {
  constexpr std::uint32_t unknown = UINT32_MAX;
  IdVector<SwitchId, std::uint32_t> hops(tree.size(), unknown);
  std::vector<std::uint32_t> first(tree.size() + 1);
  for (const SwitchId start : tree.ids()) {
    std::uint32_t length = 0;
    SwitchId known = start;
    for (; hops[known] == unknown && tree[known].next() != known; known = tree[known].next()) ++length;
    if (hops[known] == unknown) hops[known] = 0;
    for (SwitchId at = start; at != known; at = tree[at].next()) hops[at] = hops[known] + length--;
    ++first[hops[start] + 1];
  }
  std::partial_sum(first.begin(), first.end(), first.begin());
  order.resize(tree.size());
  for (const SwitchId at : tree.ids()) order[first[hops[at]]++] = at;
}

}  // namespace weft::algorithms
