#include "topologies/graph/demand_graph.hpp"

namespace weft::graphs {

DemandGraph::DemandGraph(const SwitchGraph& graph, const std::vector<SwitchId>& part,
                         const IdVector<SwitchId, Demand>& demand) {
  for (const SwitchId id : part) {
    demand_.push_back(demand[id]);
    std::vector<Edge>& row = edges_.emplace_back();
    for (const ChannelId channel : graph.channels_from(id)) {
      const SwitchId to = graph.channels()[channel].to;
      if (to != id)
        row.push_back({static_cast<VertexId>(std::ranges::lower_bound(part, to) - part.begin()), 1});
    }
  }
  merge_edges_and_add_up();
}

DemandGraph::DemandGraph(const DemandGraph& whole, const Partition& sets)
    : demand_(raw(std::ranges::max(sets)) + 1), edges_(demand_.size()) {
  for (const VertexId id : whole.vertices()) {
    demand_[sets[id]] = demand_[sets[id]] + whole.demand(id);
    for (const Edge edge : whole.edges(id)) {
      if (sets[edge.to] != sets[id]) edges_[sets[id]].push_back({sets[edge.to], edge.cables});
    }
  }
  merge_edges_and_add_up();
}

void DemandGraph::merge_edges_and_add_up() {
  IdVector<VertexId, std::uint32_t> cables_to(size());
  for (const VertexId id : vertices()) {
    std::vector<Edge>& row = edges_[id];
    std::size_t kept = 0;
    for (const Edge edge : row) {
      if (cables_to[edge.to] == 0) row[kept++] = edge;
      cables_to[edge.to] += edge.cables;
    }
    row.resize(kept);
    std::uint64_t& cables = cables_.emplace_back();
    for (Edge& edge : row) cables += edge.cables = std::exchange(cables_to[edge.to], 0);
    channels_ += cables;
    total_ = total_ + demand_[id];
  }
}

Partition DemandGraph::joined_by(const std::function<bool(VertexId, VertexId)>& chosen) const {
  DisjointSets sets(size());
  for (const VertexId id : vertices()) {
    for (const Edge edge : edges_[id]) {
      if (id < edge.to && chosen(id, edge.to)) sets.join(raw(id), raw(edge.to));
    }
  }
  return partition_of(sets, size());
}

Partition partition_of(DisjointSets& sets, std::size_t size) {
  std::vector<std::uint32_t> labels(size);
  for (std::uint32_t i = 0; i < size; ++i) labels[i] = sets.find(i);
  return partition_by(labels);
}

Partition partition_by(const std::vector<std::uint32_t>& labels) {
  std::vector<std::uint32_t> distinct = labels;
  std::ranges::sort(distinct);
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  Partition sets;
  for (const std::uint32_t label : labels)
    sets.push_back(static_cast<VertexId>(std::ranges::lower_bound(distinct, label) - distinct.begin()));
  return sets;
}

}  // namespace weft::graphs
