#include "routing/engines/common/dimension_order.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "routing/engines/common/shortest_path_dag.hpp"
#include "support/parallel.hpp"

namespace weft::algorithms {
namespace {

class DimensionOrder {
 public:
  DimensionOrder(const Adjacency& adjacency, const graphs::Coordinates& cells, HalfWay half_way)
      : graph_(adjacency.graph),
        cells_(cells),
        half_way_(half_way),
        sizes_(cells.empty() ? std::vector<int>() : graphs::grid_sizes(cells)),
        dimensions_(channel_dimensions(adjacency, cells)) {}

  void route(const ShortestPathDag& dag, const DestinationGroup& group, ForwardingTables& tables) const {
    // Neighbouring switches go on where the last one stopped, in every dimension.
    const std::size_t place = cells_.empty()
                                  ? raw(group.root)
                                  : std::accumulate(cells_[group.root].begin(), cells_[group.root].end(), 0);
    const std::size_t ports = std::ranges::count(group.destinations, 0, &Destination::offset);
    std::vector<ChannelId> ways;
    for (std::size_t at = 1; at < dag.order().size(); ++at) {
      find_ways(dag.channels_from(at), group.root, ways);
      std::size_t turn = place * ports;
      for (const Destination destination : group.destinations) {
        turn += destination.offset == 0 ? 1 : 0;
        const ChannelId way = ways.size() == 1 ? ways[0] : ways[(turn + destination.offset) % ways.size()];
        tables.set_port(dag.order()[at], destination.lid, graph_.channels()[way].port);
      }
    }
    for (const Destination to : group.destinations) tables.set_port(group.root, to.lid, to.last_port);
  }

 private:
  /// The candidates in the lowest dimension, in an order that is the same at every switch of a grid.
  void find_ways(std::span<const ChannelId> candidates, SwitchId root, std::vector<ChannelId>& ways) const {
    const unsigned lowest =
        dimensions_[std::ranges::min(candidates, {}, [&](ChannelId c) { return dimensions_[c]; })];
    ways.clear();
    std::ranges::copy_if(candidates, std::back_inserter(ways),
                         [&](ChannelId c) { return dimensions_[c] == lowest; });
    if (ways.size() == 1 || lowest >= sizes_.size()) return;
    const int here = cells_[graph_.channels()[ways[0]].from][lowest];
    const auto is_upward = [&](ChannelId c) {
      return cells_[graph_.channels()[c].to][lowest] == (here + 1) % sizes_[lowest];
    };
    std::ranges::sort(ways, {}, [&](ChannelId c) { return std::tuple(is_upward(c), c); });
    if ((half_way_ == HalfWay::ByHost && sizes_[lowest] != 4) ||
        is_upward(ways.front()) == is_upward(ways.back()))
      return;
    const bool upward = goes_upward(here, cells_[root][lowest], sizes_[lowest]);
    std::erase_if(ways, [&](ChannelId c) { return is_upward(c) != upward; });
  }

  const SwitchGraph& graph_;
  const graphs::Coordinates& cells_;
  HalfWay half_way_;
  std::vector<int> sizes_;
  IdVector<ChannelId, unsigned> dimensions_;
};

}  // namespace

graphs::Coordinates ordering_coordinates(const Fabric& fabric) {
  if (auto cells = graphs::grid_coordinates(fabric)) return std::move(*cells);
  return graphs::generated_coordinates(fabric).value_or(graphs::Coordinates());
}

IdVector<ChannelId, unsigned> channel_dimensions(const Adjacency& adjacency,
                                                 const graphs::Coordinates& cells) {
  const SwitchGraph& graph = adjacency.graph;
  IdVector<ChannelId, unsigned> dimensions(graph.channels().size());
  for (const SwitchId at : graph.switches()) {
    const Channel* first = nullptr;  // of the parallel cables
    for (const std::uint32_t entry : adjacency.entries_of(at)) {
      const Channel& channel = graph.channels()[adjacency.channel[entry]];
      if (first == nullptr || first->to != channel.to) first = &channel;
      dimensions[adjacency.channel[entry]] =
          cells.empty() ? raw(first->port)
                        : std::ranges::mismatch(cells[at], cells[channel.to]).in1 - cells[at].begin();
    }
  }
  return dimensions;
}

bool goes_upward(int from, int to, int ring_size) {
  const int upward_hops = (to - from + ring_size) % ring_size;
  if (2 * upward_hops != ring_size) return 2 * upward_hops < ring_size;
  if (ring_size == 4) return from % 2 == 0;
  return (from < to) == (std::min(from, to) % 2 == 0);
}

void route_by_dimension(const Adjacency& adjacency, const graphs::Coordinates& cells, HalfWay half_way,
                        const DestinationGroups& groups, ForwardingTables& tables) {
  const DimensionOrder order(adjacency, cells, half_way);
  PerWorker<ShortestPathDag> dags;
  run_tasks(groups.size(), [&](std::size_t i, std::size_t worker) {
    ShortestPathDag& dag = dags.get(worker, adjacency, groups[i].root);
    dag.move_root(groups[i].root);
    order.route(dag, groups[i], tables);
  });
}

}  // namespace weft::algorithms
