#include "routing/engines/weave/lane_masks.hpp"

namespace weft::weave {

LaneMasks::LaneMasks(const Adjacency& adjacency, std::span<const AcyclicTurns> lanes) {
  const auto& channels = adjacency.graph.channels();
  for (const ChannelId onward : channels.ids()) {
    first_.push_back(masks_.size());
    const std::size_t at = raw(channels[onward].from);
    for (std::size_t i = adjacency.first[at]; i < adjacency.first[at + 1]; ++i) {
      const ChannelId incoming = channels[adjacency.channel[i]].reverse;
      unsigned mask = 0;
      for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
        mask |= static_cast<unsigned>(lanes[lane].rank(incoming) < lanes[lane].rank(onward)) << lane;
      }
      masks_.push_back(mask);
    }
  }
}

}  // namespace weft::weave
