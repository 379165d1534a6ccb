// Returns lower bounds on the highest channel load.
//
// Each names some channels and counts the routes that must take them on any paths, so that the busiest
// carries at least their mean. That holds for any set, so a tier or grid that is recognised wrongly only
// weakens the bound. Forwarding by destination then raises it in two ways: the hosts of a switch share its
// entries, and a switch that all the channels leave cannot divide the routes to one LID among them.
//
// Serial, and from the cabling and the counts of routes alone: complete tables all get the same bounds.

#include "routing/verify/bound_search.hpp"

#include <array>
#include <numeric>

#include "support/divide_up.hpp"
#include "topologies/graph/branches.hpp"
#include "topologies/graph/cut_search.hpp"
#include "topologies/graph/grid_coordinates.hpp"
#include "topologies/graph/groups.hpp"

namespace weft {

std::string_view to_string(CutKind kind) {
  constexpr std::array names{"mean", "tier", "dimension", "groups", "switch", "pod", "slice", "bisection"};
  return names.at(raw(kind));
}

namespace verifier {
namespace {

constexpr unsigned max_tiers = 4;  // as in the tallest trees; a long chain has any number

/// What the fabric's cabling is recognised as.
struct Cabling {
  IdVector<SwitchId, unsigned> tiers;
  std::optional<graphs::Coordinates> grid;
};

/// In a grid, two switches that are not neighbours have at most two in common. Trying that on a sample spares
/// trees and dense random graphs the search for a grid, which would take longer than all the bounds.
bool may_be_grid(const SwitchGraph& graph) {
  constexpr std::size_t samples = 8;
  const graphs::Neighbours neighbours = graphs::neighbours_of(graph);
  std::ptrdiff_t pairs = 0, odd_pairs = 0;
  for (std::size_t i = 0; i < samples; ++i) {
    const SwitchId from = graph.switches()[i * graph.switch_count() / samples];
    IdVector<SwitchId, unsigned> common(graph.switch_count());
    for (const SwitchId between : neighbours[from]) {
      for (const SwitchId to : neighbours[between]) ++common[to];
    }
    common[from] = 0;
    for (const SwitchId to : neighbours[from]) common[to] = 0;
    pairs += std::ranges::count_if(common, [](unsigned count) { return count > 0; });
    odd_pairs += std::ranges::count_if(common, [](unsigned count) { return count > 2; });
  }
  return 10 * odd_pairs <= pairs;  // a few may be miscabled
}

/// Collects the bounds of one connected part.
class PartBounds {
 public:
  PartBounds(const std::vector<SwitchId>& part, const graphs::DemandGraph& graph,
             std::vector<LoadBound>& bounds)
      : part_(part), graph_(graph), bounds_(bounds) {
    // SL-to-VL tables can drop the routes of some hosts of a switch and not those of the others.
    if (graph.total().lost_from > 0) return;
    multiple_ = 0;
    for (const graphs::VertexId id : graph.vertices())
      multiple_ = std::gcd(multiple_, graph.demand(id).hosts);
  }

  void add_all(const Cabling& cabling, std::uint64_t shortest_hops) {
    add({.kind = CutKind::Mean}, {shortest_hops, graph_.channels()});
    add_tiers(cabling.tiers);
    if (cabling.grid) add_dimensions(*cabling.grid);
    const std::vector<graphs::Partition> groupings = graphs::triangle_groups(graph_);
    add_groups(groupings);
    add_cut({.kind = CutKind::Switch}, graphs::tightest_vertex(graph_));
    add_pods(cabling.tiers, groupings);
    add_branches();
    add_cut({.kind = CutKind::Bisection}, graphs::search_cut(graph_, cuts_));
  }

 private:
  SwitchId switch_at(graphs::VertexId id) const { return part_[raw(id)]; }

  /// `bound.load` is what its gate forces, if it has one.
  void add(LoadBound bound, graphs::ForcedLoad forced) {
    if (forced.routes == 0) return;
    bound.routes = forced.routes;
    bound.channels = forced.channels;
    const std::uint64_t mean = divide_up(forced.routes, forced.channels);
    if (const std::uint64_t rounded = divide_up(mean, multiple_) * multiple_; rounded >= bound.load) {
      bound.load = rounded;
      bound.multiple_of = rounded > mean ? multiple_ : 1;
      bound.gate = no_switch;
      bound.gate_lids = 0;
    }
    bounds_.push_back(std::move(bound));
  }

  void add_cut(LoadBound bound, graphs::Cut cut) {
    if (cut.forced.routes == 0) return;
    const bool smaller = 2 * std::ranges::count(cut.inside, true) <= std::ssize(cut.inside);
    for (const graphs::VertexId id : graph_.vertices()) {
      if (cut.inside[id] == smaller) bound.side.push_back(switch_at(id));
      (cut.inside[id] == smaller ? bound.side_hosts : bound.other_hosts) += graph_.demand(id).hosts;
    }
    if (bound.side.size() == 1) bound.kind = CutKind::Switch;
    add(std::move(bound), cut.forced);
    cuts_.push_back(std::move(cut));
  }

  /// 2t for a cable within tier t, and 2t + 1 for one that leads up from it.
  unsigned level(const IdVector<SwitchId, unsigned>& tiers, graphs::VertexId a, graphs::VertexId b) const {
    const auto [low, high] = std::minmax(tiers[switch_at(a)], tiers[switch_at(b)]);
    return 2 * std::min(low, max_tiers) + (low < high ? 1 : 0);
  }

  /// The levels that have cables, from the lowest; none if all cables have the same.
  std::vector<unsigned> levels(const IdVector<SwitchId, unsigned>& tiers) const {
    std::array<bool, 2 * max_tiers + 2> in_use{};
    for (const graphs::VertexId id : graph_.vertices()) {
      for (const graphs::DemandGraph::Edge edge : graph_.edges(id))
        in_use.at(level(tiers, id, edge.to)) = true;
    }
    std::vector<unsigned> found;
    for (unsigned i = 0; i < 2 * max_tiers && std::ranges::count(in_use, true) > 1; ++i) {
      if (in_use.at(i)) found.push_back(i);
    }
    return found;
  }

  void add_tiers(const IdVector<SwitchId, unsigned>& tiers) {
    for (const unsigned own : levels(tiers)) {
      const graphs::Partition sets =
          graph_.joined_by([&](graphs::VertexId a, graphs::VertexId b) { return level(tiers, a, b) != own; });
      add({.kind = CutKind::Tier, .tier = own / 2, .within_tier = own % 2 == 0},
          graphs::forced_between(graph_, sets));
    }
  }

  void add_groups(const std::vector<graphs::Partition>& groupings) {
    for (const graphs::Partition& groups : groupings) {
      // With most switches in no group, it would be slow, and hardly above the mean over all channels.
      const std::size_t count = raw(std::ranges::max(groups)) + 1;
      if (3 * count <= groups.size()) add({.kind = CutKind::Groups}, graphs::forced_between(graph_, groups));
    }
  }

  void add_pods(const IdVector<SwitchId, unsigned>& tiers, const std::vector<graphs::Partition>& groupings) {
    graphs::Cut best;
    for (const graphs::Partition& groups : groupings)
      graphs::keep_tighter(best, graphs::tightest_set(graph_, groups));
    for (const unsigned top : levels(tiers)) {
      const graphs::Partition pods =
          graph_.joined_by([&](graphs::VertexId a, graphs::VertexId b) { return level(tiers, a, b) <= top; });
      graphs::keep_tighter(best, graphs::tightest_set(graph_, pods));
    }
    add_cut({.kind = CutKind::Pod}, std::move(best));
  }

  void add_dimensions(const graphs::Coordinates& grid) {
    const std::vector<int> sizes = graphs::grid_sizes(grid);
    for (unsigned d = 0; d < sizes.size(); ++d) {
      std::vector<std::uint32_t> places;
      places.reserve(part_.size());
      for (const SwitchId id : part_) places.push_back(grid[id][d]);
      const graphs::Partition layers = graphs::partition_by(places);
      const auto along = [&](CutKind kind) {
        return LoadBound{.kind = kind, .dimension = d, .layers = static_cast<std::size_t>(sizes[d])};
      };
      if (sizes.size() > 1) add(along(CutKind::Dimension), graphs::forced_between(graph_, layers));
      add_cut(along(CutKind::Slice), graphs::tightest_run(graph_, layers));
    }
  }

  /// One of the gate's channels into the branch takes all routes from outside to its share of the LIDs.
  std::uint64_t load_at_gate(const graphs::Branch& branch) const {
    return graphs::routes_between(graph_.total() - branch.demand, branch.demand,
                                  divide_up(branch.demand.lids, branch.cables));
  }

  void add_branches() {
    const std::vector<graphs::Branch> branches = graphs::branches_of(graph_);
    const graphs::Branch tightest = std::ranges::max(branches, {}, [&](const graphs::Branch& branch) {
      return graph_.across(branch.demand, branch.cables).mean();
    });
    add_cut({.kind = CutKind::Pod}, graphs::cut_around(graph_, tightest));
    const graphs::Branch gated =
        std::ranges::max(branches, {}, [&](const graphs::Branch& branch) { return load_at_gate(branch); });
    add_cut({.load = load_at_gate(gated),
             .kind = CutKind::Pod,
             .gate = switch_at(gated.gate),
             .gate_lids = gated.demand.lids},
            graphs::cut_around(graph_, gated));
  }

  const std::vector<SwitchId>& part_;
  const graphs::DemandGraph& graph_;
  std::vector<LoadBound>& bounds_;
  std::uint64_t multiple_ = 1;  // every load is a multiple of this
  std::vector<graphs::Cut> cuts_;
};

IdVector<SwitchId, graphs::Demand> demand_of(const Subject& subject, const RouteTotals& totals) {
  const SwitchGraph& graph = subject.fabric.graph();
  IdVector<SwitchId, graphs::Demand> demand;
  for (const SwitchId id : graph.switches()) {
    graphs::Demand& own = demand.emplace_back(
        graphs::Demand{.lost_from = totals.at[id].lost_from, .lost_to = totals.at[id].lost_to});
    for (const EndpointId endpoint : graph.endpoints_at(id)) {
      if (subject.hosts[endpoint]) own = own + graphs::Demand{1, graph.endpoints()[endpoint].lids().size()};
    }
  }
  return demand;
}

}  // namespace

std::vector<LoadBound> load_bounds(const Subject& subject, const RouteTotals& totals) {
  const Fabric& fabric = subject.fabric;
  const IdVector<SwitchId, graphs::Demand> demand = demand_of(subject, totals);
  std::vector<LoadBound> bounds;
  std::optional<Cabling> cabling;
  for (std::vector<SwitchId>& part : graphs::connected_parts(fabric.graph())) {
    std::uint64_t hops = 0;
    for (const SwitchId id : part) hops += totals.at[id].shortest_hops_to;
    if (hops == 0) continue;
    if (!cabling)
      cabling = {graphs::switch_tiers(fabric),
                 may_be_grid(fabric.graph()) ? graphs::grid_coordinates(fabric) : std::nullopt};
    std::ranges::sort(part);
    const graphs::DemandGraph graph(fabric.graph(), part, demand);
    PartBounds(part, graph, bounds).add_all(*cabling, hops);
  }
  return bounds;
}

LoadBound highest_bound(const std::vector<LoadBound>& bounds) {
  const auto highest = std::ranges::max_element(bounds, {}, [](const LoadBound& bound) {
    return std::pair(bound.load, graphs::ForcedLoad{bound.routes, bound.channels}.mean());
  });
  return highest == bounds.end() ? LoadBound{} : *highest;
}

}  // namespace verifier
}  // namespace weft
