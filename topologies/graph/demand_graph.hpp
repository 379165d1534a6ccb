// A connected part of a fabric with the routes between its hosts, as the search for cuts sees it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

#include "support/disjoint_sets.hpp"
#include "topologies/switch_graph.hpp"

namespace weft::graphs {

/// The routes of a switch or a set of switches. Each host has one to each LID elsewhere, unless it is lost.
struct Demand {
  std::uint64_t hosts = 0;
  std::uint64_t lids = 0;
  // Routes between two switches that do not arrive, by where they start and by where they should end.
  std::uint64_t lost_from = 0;
  std::uint64_t lost_to = 0;

  Demand operator+(const Demand& other) const {
    return {hosts + other.hosts, lids + other.lids, lost_from + other.lost_from, lost_to + other.lost_to};
  }
  Demand operator-(const Demand& other) const {
    return {hosts - other.hosts, lids - other.lids, lost_from - other.lost_from, lost_to - other.lost_to};
  }
};

/// How many routes at least arrive, of those from all hosts of one set to any `lids` LIDs of another.
inline std::uint64_t routes_between(const Demand& from, const Demand& to, std::uint64_t lids) {
  return from.hosts * lids - std::min({from.hosts * lids, from.lost_from, to.lost_to});
}

/// Some channels, and the least that their loads add up to under any routing.
struct ForcedLoad {
  std::uint64_t routes = 0;
  std::uint64_t channels = 0;

  double mean() const {
    return channels == 0 ? 0 : static_cast<double>(routes) / static_cast<double>(channels);
  }
};

/// A switch, or a set of switches that has been contracted.
enum class VertexId : std::uint32_t {};

/// The set that each vertex is in. Sets are numbered from 0, without gaps.
using Partition = IdVector<VertexId, VertexId>;

class DemandGraph {
 public:
  /// All cables to one neighbour. A loopback cable makes no edge.
  struct Edge {
    VertexId to{};
    std::uint32_t cables = 0;
  };

  /// Vertex i is `part[i]`. The switches of `part` are in order, and no cable leaves them.
  DemandGraph(const SwitchGraph& graph, const std::vector<SwitchId>& part,
              const IdVector<SwitchId, Demand>& demand);
  /// A vertex for each set.
  DemandGraph(const DemandGraph& whole, const Partition& sets);

  std::size_t size() const { return demand_.size(); }
  IdRange<VertexId> vertices() const { return demand_.ids(); }
  const std::vector<Edge>& edges(VertexId id) const { return edges_[id]; }
  std::uint64_t cables(VertexId id) const { return cables_[id]; }
  std::uint64_t channels() const { return channels_; }
  const Demand& demand(VertexId id) const { return demand_[id]; }
  const Demand& total() const { return total_; }

  /// For the `cables` between some vertices and the rest, in the direction that has more routes.
  ForcedLoad across(const Demand& side, std::uint64_t cables) const {
    const Demand rest = total_ - side;
    return {std::max(routes_between(side, rest, rest.lids), routes_between(rest, side, side.lids)), cables};
  }

  /// The sets that the chosen edges hold together.
  Partition joined_by(const std::function<bool(VertexId, VertexId)>& chosen) const;

 private:
  void merge_edges_and_add_up();

  IdVector<VertexId, Demand> demand_;
  IdVector<VertexId, std::vector<Edge>> edges_;
  IdVector<VertexId, std::uint64_t> cables_;
  std::uint64_t channels_ = 0;
  Demand total_;
};

/// A set for each label, in the order of the labels.
Partition partition_by(const std::vector<std::uint32_t>& labels);
Partition partition_of(DisjointSets& sets, std::size_t size);

}  // namespace weft::graphs
