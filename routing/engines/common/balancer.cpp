#include "routing/engines/common/balancer.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "routing/engines/common/cheapest_tree.hpp"
#include "routing/engines/common/management_routes.hpp"
#include "support/parallel.hpp"

namespace weft::algorithms {

/// One thread's scratch. Loads are copied into the DAG's edge order, where a group works on them in cache.
class Balancer::Worker {
 public:
  Worker(const Balancer& owner, SwitchId root)
      : graph_(owner.adjacency_.graph),
        loads_(owner.loads_),
        tables_(owner.tables_),
        dag_(owner.adjacency_, root),
        edges_(graph_.channels().size() / 2),
        edge_cost_(edges_.size() + ShortestPathDag::padding),
        edge_port_(edges_.size()),
        edge_at_(graph_.switch_count()),
        senders_(graph_.switch_count()),
        flow_(graph_.switch_count()),
        edge_of_(graph_.channels().size()) {
    for (const Channel& channel : graph_.channels()) port_.push_back(channel.port);
  }

  void route(const DestinationGroup& group, Pass pass, float own_weight, ChannelLoads::Counts& change) {
    own_weight_ = own_weight;
    move_root(group.root, pass);
    for (const Destination& destination : group.destinations) {
      const std::span<PortNumber> row = tables_.toward(destination.lid);
      if (pass != Pass::First) read_tree(row);
      if (pass == Pass::Again) carry<-1>(row);
      if (pass != Pass::Count) tree_.choose(edge_cost_.data(), edge_at_.data());
      if (pass == Pass::Again) leave_lower_lids(destination);
      carry<+1>(row);
      row[raw(group.root)] = destination.last_port;
    }
    const auto channels = dag_.channels();
    for (std::size_t e = 0; e < channels.size(); ++e) change[channels[e]] += edges_[e].change;
  }

 private:
  struct Edge {
    float routes;  // before this batch
    std::int32_t change;
  };

  void move_root(SwitchId root, Pass pass) {
    dag_.move_root(root);
    tree_.follow_dag();
    const auto order = dag_.order();
    for (std::size_t at = 0; at < order.size(); ++at)
      senders_[at] = static_cast<int>(graph_.hosts_at(order[at]));
    const auto channels = dag_.channels();
    for (std::size_t e = 0; e < channels.size(); ++e) {
      edge_cost_[e] = static_cast<float>(loads_.routes()[channels[e]]);
      edges_[e] = {edge_cost_[e], 0};
      edge_port_[e] = port_[channels[e]];
    }
    if (loads_.weighted()) weigh_edges();
    if (pass == Pass::First) return;
    for (std::size_t e = 0; e < channels.size(); ++e) edge_of_[channels[e]] = e;
  }

  /// A slow channel must cost something even while it is empty. So it counts, for the part of its weight
  /// above 1, half the routes that one destination could bring to it.
  void weigh_edges() {
    const auto first = dag_.first_edge();
    flow_ = senders_;
    for (std::size_t at = dag_.order().size() - 1; at > 0; --at) {
      for (std::uint32_t e = first[at]; e < first[at + 1]; ++e) {
        std::int32_t& onward = flow_[dag_.parents()[e]];
        onward = std::min(onward + flow_[at], static_cast<std::int32_t>(graph_.host_count()));
        const float weight = loads_.weights()[dag_.channels()[e]];
        edges_[e].routes += (1 - 1 / weight) * static_cast<float>(flow_[at]) / 2;
        edge_cost_[e] = edges_[e].routes * weight;
      }
    }
  }

  void read_tree(std::span<const PortNumber> row) {
    const auto order = dag_.order();
    for (std::size_t at = 1; at < order.size(); ++at) {
      edge_at_[at] = edge_of_[graph_.channel_at(order[at], row[raw(order[at])])];
    }
  }

  /// Moves hosts whose whole path is that of a lower LID to the cheapest path that the fewest of those take.
  void leave_lower_lids(Destination destination) {
    const auto first = dag_.first_edge();
    same_path_.assign(dag_.order().size(), UINT64_MAX);
    for (std::size_t at = 1; at < same_path_.size(); ++at) {
      const auto lids_along = [&](std::uint32_t e) {
        return same_path_[dag_.parents()[e]] &
               lower_lids_by_port(tables_, destination, dag_.order()[at], edge_port_[e]);
      };
      const auto rating = [&](std::uint32_t e) {
        return std::pair(std::popcount(lids_along(e)), edge_cost_[e] + tree_.path_cost(dag_.parents()[e]));
      };
      std::uint32_t& edge = edge_at_[at];
      if (senders_[at] > 0 && lids_along(edge) != 0) {
        for (std::uint32_t e = first[at]; e < first[at + 1]; ++e) edge = rating(e) < rating(edge) ? e : edge;
      }
      same_path_[at] = lids_along(edge);
    }
  }

  /// Adds the tree's load and writes its entries, or takes the load off. In one pass from the far switches
  /// inward, each hands on its own hosts' routes and those it received.
  template <int Sign>
  void carry(std::span<PortNumber> row) {
    // Bytes may alias anything, so all that the loop reads is named here, where it can stay in registers.
    const SwitchId* const order = dag_.order().data();
    const std::int32_t* const parents = dag_.parents().data();
    const ChannelId* const channels = dag_.channels().data();
    const float* const weights = loads_.weighted() ? loads_.weights().data() : nullptr;
    const std::uint32_t* const edge_at = edge_at_.data();
    const PortNumber* const edge_port = edge_port_.data();
    std::int32_t* const flows = flow_.data();
    Edge* const edges = edges_.data();
    float* const edge_cost = edge_cost_.data();
    const float own_weight = own_weight_;
    std::copy_n(senders_.begin(), dag_.order().size(), flows);
    for (std::size_t at = dag_.order().size() - 1; at > 0; --at) {
      const std::uint32_t e = edge_at[at];
      if (Sign > 0) row[raw(order[at])] = edge_port[e];
      const std::int32_t flow = flows[at];
      if (flow == 0) continue;
      flows[parents[e]] += flow;
      edges[e].change += Sign * flow;
      // Past 2^24 routes, rounding could take an emptied channel below zero.
      const float routes = std::abs(edges[e].routes + own_weight * static_cast<float>(edges[e].change));
      edge_cost[e] = weights ? routes * weights[raw(channels[e])] : routes;
    }
  }

  const SwitchGraph& graph_;
  const ChannelLoads& loads_;
  ForwardingTables& tables_;
  ShortestPathDag dag_;
  CheapestTree tree_{dag_};
  float own_weight_ = 1;
  std::vector<Edge> edges_;
  std::vector<float> edge_cost_;
  std::vector<PortNumber> edge_port_;
  std::vector<std::uint32_t> edge_at_;  // this and the next three are by position in the DAG
  std::vector<std::int32_t> senders_;
  std::vector<std::int32_t> flow_;
  std::vector<std::uint64_t> same_path_;  // a bit for each lower LID that goes the same way
  IdVector<ChannelId, std::uint32_t> edge_of_;
  IdVector<ChannelId, PortNumber> port_;
};

Balancer::Balancer(const Adjacency& adjacency, ChannelLoads& loads, ForwardingTables& tables)
    : adjacency_(adjacency), loads_(loads), tables_(tables), workers_(worker_limit()) {}

Balancer::~Balancer() = default;

void Balancer::route(const DestinationGroups& groups) { run_pass(groups, Pass::First); }

void Balancer::route_further_lids(const DestinationGroups& groups) {
  for (const DestinationGroup& group : groups) copy_from_lower_lids(group, tables_);
  run_pass(groups, Pass::Count);
  run_pass(groups, Pass::Again);
}

void Balancer::run_pass(const DestinationGroups& groups, Pass pass) {
  const std::size_t batch_size = batch_size_for(groups);
  const float own_weight = pass == Pass::First ? std::max(1.0F, static_cast<float>(batch_size) / 2) : 1;
  loads_.run_batches(groups, batch_size,
                     [&](const DestinationGroup& group, std::size_t worker, auto& change) {
                       if (!workers_[worker]) workers_[worker] = std::make_unique<Worker>(*this, group.root);
                       workers_[worker]->route(group, pass, own_weight, change);
                     });
}

}  // namespace weft::algorithms
