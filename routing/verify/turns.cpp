#include "routing/verify/turns.hpp"

#include <algorithm>
#include <tuple>

namespace weft::verifier {

Turns::Turns(const SwitchGraph& graph) : graph_(&graph), slot_(graph.channels().size()) {
  std::size_t cells = 0;
  for (const SwitchId id : graph.switches()) {
    const IdRange<ChannelId> out = graph.channels_from(id);
    blocks_.push_back({cells - raw(out[0]) * out.size(), out.size()});
    cells += out.size() * out.size();
    for (std::size_t slot = 0; slot < out.size(); ++slot) slot_[graph.channels()[out[slot]].reverse] = slot;
  }
  cells_.resize(cells);
}

void Turns::compact(std::vector<LaneChange>& changes) {
  std::ranges::sort(changes, {}, [](const LaneChange& c) {
    return std::tuple(c.in, c.out, c.in_lane, c.out_lane, c.by_hosts);
  });
  changes.erase(std::unique(changes.begin(), changes.end()), changes.end());
}

void Turns::add(const std::vector<LaneChange>& changes) {
  lane_changes_.insert(lane_changes_.end(), changes.begin(), changes.end());
  compact(lane_changes_);
}

}  // namespace weft::verifier
