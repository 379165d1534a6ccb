#include "topologies/graph/cuts.hpp"

#include "topologies/graph/breadth_first.hpp"

namespace weft::graphs {
namespace {

using Edge = DemandGraph::Edge;

/// A cut of the contracted graph, as one of the whole.
Cut expanded(const Cut& cut, const Partition& sets) {
  if (cut.inside.empty()) return {};
  Cut whole{.forced = cut.forced};
  for (const VertexId set : sets) whole.inside.push_back(cut.inside[set]);
  return whole;
}

/// Tries each run of at most `longest` consecutive vertices.
Cut tightest_of_runs(const DemandGraph& graph, std::size_t longest) {
  ForcedLoad best;
  IdRange<VertexId> best_run(0, 0);
  for (std::size_t first = 0; first < graph.size(); ++first) {
    Demand side;
    std::uint64_t cables = 0;
    for (const VertexId last : IdRange<VertexId>(first, std::min(first + longest, graph.size()))) {
      side = side + graph.demand(last);
      cables += graph.cables(last);
      for (const Edge edge : graph.edges(last)) {
        if (raw(edge.to) >= first && edge.to < last) cables -= 2 * std::uint64_t{edge.cables};
      }
      if (const ForcedLoad forced = graph.across(side, cables); forced.mean() > best.mean()) {
        best = forced;
        best_run = {first, std::size_t{raw(last)} + 1};
      }
    }
  }
  if (best_run.empty()) return {};
  Cut cut{IdVector<VertexId, bool>(graph.size()), best};
  for (const VertexId id : best_run) cut.inside[id] = true;
  return cut;
}

/// The fewest hops of all routes from one vertex together. A lost route is taken to be of the longest.
std::uint64_t hops_of_routes_from(const DemandGraph& graph, VertexId source) {
  BreadthFirst<VertexId> search(graph.size());
  search.spread(source, [&](VertexId from, const auto& visit) {
    for (const Edge edge : graph.edges(from)) visit(edge.to);
  });
  const IdVector<VertexId, unsigned>& hops = search.hops();
  std::uint64_t to_all_lids = 0;
  for (const VertexId id : search.order()) to_all_lids += hops[id] * graph.demand(id).lids;
  const std::uint64_t all = graph.demand(source).hosts * to_all_lids;
  return all - std::min(all, graph.demand(source).lost_from * hops[search.order().back()]);
}

}  // namespace

Cut tightest_vertex(const DemandGraph& graph) { return tightest_of_runs(graph, 1); }

Cut tightest_set(const DemandGraph& graph, const Partition& sets) {
  return expanded(tightest_vertex({graph, sets}), sets);
}

Cut tightest_run(const DemandGraph& graph, const Partition& sets) {
  return expanded(tightest_of_runs({graph, sets}, sets.size()), sets);
}

ForcedLoad forced_between(const DemandGraph& graph, const Partition& sets) {
  const DemandGraph between(graph, sets);
  ForcedLoad forced{.channels = between.channels()};
  for (const VertexId source : between.vertices()) {
    if (between.demand(source).hosts > 0) forced.routes += hops_of_routes_from(between, source);
  }
  return forced;
}

}  // namespace weft::graphs
