#include "routing/verify/turns.hpp"

#include <tbb/parallel_for.h>

#include "support/cancellation.hpp"

namespace weft::verifier {

Turns::Turns(const SwitchGraph& graph, const LaneMap& lanes, LevelSet levels)
    : graph_(&graph), slot_(graph.channels().size()) {
  std::size_t cells = 0;
  for (const SwitchId id : graph.switches()) {
    const IdRange<ChannelId> out = graph.channels_from(id);
    blocks_.push_back({cells - raw(out[0]) * out.size(), out.size()});
    cells += out.size() * out.size();
    for (std::size_t slot = 0; slot < out.size(); ++slot) slot_[graph.channels()[out[slot]].reverse] = slot;
  }
  cells_.resize(cells * (lanes.is_default() ? 1 : levels.count()));
  if (lanes.is_default()) return;
  lanes_out_.resize(cells_.size());
  std::size_t arrays = 0;
  for (const ServiceLevel level : IdRange<ServiceLevel>(0, service_levels)) {
    if (!levels[raw(level)]) continue;
    first_of_level_[raw(level)] = cells * arrays++;
    copy_lanes_out(lanes, level);
  }
}

void Turns::copy_lanes_out(const LaneMap& lanes, ServiceLevel level) {
  const auto& channels = graph_->channels();
  tbb::parallel_for(std::size_t{0}, graph_->switch_count(), [&](std::size_t index) {
    const auto at = static_cast<SwitchId>(index);
    for (const ChannelId out : graph_->channels_from(at)) {
      for (const ChannelId back : graph_->channels_from(at)) {
        lanes_out_[first_of_level_[raw(level)] + cell(at, channels[back].reverse, out)] =
            lanes.lane(graph_->node_of(at), channels[back].port, channels[out].port, level);
      }
    }
  });
  stop_if_cancelled();
}

}  // namespace weft::verifier
