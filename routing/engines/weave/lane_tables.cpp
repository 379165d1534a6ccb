#include "routing/engines/weave/lane_tables.hpp"

#include <vector>

namespace weft::algorithms::weave {

LaneMap lane_tables(const Problem& problem, const LaneGraph* lanes) {
  const Fabric& fabric = problem.fabric;
  const Turns& turns = problem.turns;
  const unsigned used = lanes == nullptr ? 1 : lanes->lanes_used();
  const unsigned copies = problem.options.spread_lanes ? problem.options.lanes / used : 1;
  LaneMap map;
  if (used == 1 && copies == 1) return map;
  std::vector<LaneTable> tables(used);
  for (unsigned lane = 0; lane < used; ++lane) {
    for (unsigned level = 0; level < service_levels; ++level)
      tables[lane][level] = static_cast<VirtualLane>(level % copies * used + lane);
  }
  for (const NodeId node : fabric.nodes().ids()) map.set(node, tables[0]);
  if (used == 1) return map;
  for (const ChannelId out : turns.graph.channels().ids()) {
    const SwitchId at = turns.from(out);
    for (const ChannelId back : turns.leaving(at)) {
      // A turn that no route takes is left to repairs, which find the most room on the highest lane.
      const Turn turn{turns.reverse(back), out};
      if (const unsigned lane = lanes->is_taken(turn) ? lanes->lane(turn) : used - 1;
          lane != 0 && back != out)
        map.set(fabric, turns.graph.node_of(at), turns.port(back), turns.port(out), tables[lane]);
    }
  }
  return map;
}

}  // namespace weft::algorithms::weave
