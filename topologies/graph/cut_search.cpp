// Returns a cut with many routes for each cable: a heuristic for the sparsest cut, which is NP-hard.
//
// A start is the best prefix of an order of the vertices: that of the Fiedler vector, or that in which a side
// grows from a seed by the vertex that adds the fewest cables. Single moves then improve it, as in Wei and
// Cheng's ratio cut (1991), with a few losing moves to get out of a local optimum. Every step is bounded, so
// the time is nearly linear in the cables. Serial.
#include "topologies/graph/cut_search.hpp"

#include <queue>

#include "topologies/graph/fiedler.hpp"

namespace weft::graphs {
namespace {

using Edge = DemandGraph::Edge;

constexpr std::size_t max_seeds = 6;
constexpr unsigned max_rounds = 12;
constexpr std::size_t losing_moves = 12;

/// A cut that vertices move across.
class Side {
 public:
  explicit Side(const DemandGraph& graph) : graph_(&graph), inside_(graph.size()) {
    for (const VertexId id : graph.vertices()) growth_.push_back(static_cast<std::int64_t>(graph.cables(id)));
  }

  bool holds(VertexId id) const { return inside_[id]; }
  /// The cables that the cut gains if the vertex changes sides.
  std::int64_t growth(VertexId id) const { return growth_[id]; }
  double load() const { return graph_->across(demand_, cables_).mean(); }
  double load_after(VertexId id) const {
    return graph_->across(demand_after(id), cables_ + growth_[id]).mean();
  }
  Cut cut() const { return {inside_, graph_->across(demand_, cables_)}; }

  void move(VertexId id) {
    demand_ = demand_after(id);
    cables_ += growth_[id];
    growth_[id] = -growth_[id];
    inside_[id] = !inside_[id];
    for (const Edge edge : graph_->edges(id))
      growth_[edge.to] += (inside_[edge.to] == inside_[id] ? 2 : -2) * std::int64_t{edge.cables};
  }

 private:
  Demand demand_after(VertexId id) const {
    return inside_[id] ? demand_ - graph_->demand(id) : demand_ + graph_->demand(id);
  }

  const DemandGraph* graph_;
  IdVector<VertexId, bool> inside_;
  IdVector<VertexId, std::int64_t> growth_;
  Demand demand_;
  std::int64_t cables_ = 0;
};

/// Makes the moves in turn, and takes back those after the best cut on the way. True if it keeps any.
template <class NextMove>
bool keep_best_prefix(Side& side, std::size_t count, const NextMove& next_move) {
  double best = side.load();
  std::vector<VertexId> since_best;
  for (std::size_t i = 0; i < count; ++i) {
    side.move(since_best.emplace_back(next_move(i)));
    if (side.load() <= best) continue;
    best = side.load();
    since_best.clear();
  }
  for (const VertexId id : since_best) side.move(id);
  return since_best.size() < count;
}

Side spectral_start(const DemandGraph& graph) {
  std::vector<WeightedArc> arcs;
  std::vector<double> hosts;
  std::vector<VertexId> order;
  for (const VertexId id : graph.vertices()) {
    for (const Edge edge : graph.edges(id)) arcs.push_back({raw(id), raw(edge.to), 1.0 * edge.cables});
    hosts.push_back(static_cast<double>(graph.demand(id).hosts));
    order.push_back(id);
  }
  const std::vector<double> keys = smallest_eigenpairs(arcs, hosts, 1, Accuracy::Rough).front().vector;
  std::ranges::stable_sort(order, {}, [&](VertexId id) { return keys[raw(id)]; });
  Side side(graph);
  keep_best_prefix(side, order.size(), [&](std::size_t i) { return order[i]; });
  return side;
}

Side grown_start(const DemandGraph& graph, VertexId seed) {
  Side side(graph);
  using Entry = std::pair<std::int64_t, VertexId>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> border;
  VertexId last = seed;
  keep_best_prefix(side, graph.size(), [&](std::size_t i) {
    if (i == 0) return seed;
    for (const Edge edge : graph.edges(last)) {
      if (!side.holds(edge.to)) border.emplace(side.growth(edge.to), edge.to);
    }
    // A vertex's growth only falls, so its latest entry comes first.
    while (side.holds(border.top().second)) border.pop();
    return last = border.top().second;
  });
  return side;
}

/// Makes each move that gains at once.
bool climb(const DemandGraph& graph, Side& side) {
  const double before = side.load();
  for (const VertexId id : graph.vertices()) {
    if (side.load_after(id) > side.load()) side.move(id);
  }
  return side.load() > before;
}

/// Makes the moves that lose least, each vertex's once, in case a better cut lies beyond them.
bool escape(const DemandGraph& graph, Side& side) {
  IdVector<VertexId, bool> moved(graph.size());
  return keep_best_prefix(side, std::min(losing_moves, graph.size()), [&](std::size_t) {
    std::pair<double, VertexId> best{-1, {}};
    for (const VertexId id : graph.vertices()) {
      if (!moved[id]) best = std::max(best, {side.load_after(id), id});
    }
    moved[best.second] = true;
    return best.second;
  });
}

}  // namespace

Cut search_cut(const DemandGraph& graph, const std::vector<Cut>& known) {
  Cut best;
  const auto improve = [&](Side side) {
    for (unsigned round = 0; round < max_rounds && (climb(graph, side) || escape(graph, side));) ++round;
    keep_tighter(best, side.cut());
  };
  for (const Cut& cut : known) {
    Side side(graph);
    for (const VertexId id : cut.inside.ids()) {
      if (cut.inside[id]) side.move(id);
    }
    improve(std::move(side));
  }
  improve(spectral_start(graph));
  const std::size_t count = std::min(max_seeds, graph.size());
  for (std::size_t i = 0; i < count; ++i)
    improve(grown_start(graph, graph.vertices()[i * graph.size() / count]));
  return best;
}

}  // namespace weft::graphs
