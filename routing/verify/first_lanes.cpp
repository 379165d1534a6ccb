#include "routing/verify/first_lanes.hpp"

namespace weft::verifier {

FirstLanes::FirstLanes(const SwitchGraph& graph, const Sources& sources, const LaneMap& lanes,
                       LevelSet levels) {
  if (lanes.is_default()) return;
  std::uint32_t size = 0;
  for (const Source& source : sources.list) {
    const IdRange<ChannelId> channels =
        source.at == no_switch ? IdRange<ChannelId>(0, 0) : graph.channels_from(source.at);
    const Row row = rows_.emplace_back(Row{size, size + 1 - raw(channels[0])});
    size += 1 + channels.size();
    for (const ServiceLevel level : IdRange<ServiceLevel>(0, service_levels)) {
      if (!levels[raw(level)]) continue;
      std::vector<LaneBits>& bits = bits_[raw(level)];
      bits.resize(size);
      for (const EndpointId id : source.members()) {
        const Endpoint& member = graph.endpoints()[id];
        if (member.kind != NodeKind::Switch)
          bits[row.first] |= lane_bits(paths::own_table(lanes, member)[raw(level)], member.is_host());
        for (const ChannelId out : channels) {
          const VirtualLane lane =
              lanes.lane(graph.node_of(source.at), member.switch_port, graph.channels()[out].port, level);
          bits[row.origin + raw(out)] |= lane_bits(lane, member.is_host());
        }
      }
    }
  }
}

}  // namespace weft::verifier
