#include "routing/engines/common/balancer.hpp"

#include <algorithm>
#include <cmath>

#include "routing/engines/common/cheapest_tree.hpp"

namespace weft {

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

  void route(const DestinationGroup& group, const Pass& pass, ChannelLoads::Counts& change) {
    pass_ = pass;
    move_root(group.root);
    for (const Destination& destination : group.destinations) {
      const std::span<PortNumber> row = tables_.toward(destination.lid);
      if (pass.again) {
        read_tree(row);
        carry<-1>(row);
      }
      tree_.choose(edge_cost_.data(), edge_at_.data());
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

  void move_root(SwitchId root) {
    dag_.move_root(root);
    tree_.follow_dag();
    const auto order = dag_.order();
    for (std::size_t at = 0; at < order.size(); ++at)
      senders_[at] = static_cast<int>(graph_.hosts_at(order[at]));
    const auto channels = dag_.channels();
    const LoadCost cost = pass_.cost;
    const float* weights = loads_.weighted() ? loads_.weights().data() : nullptr;
    for (std::size_t e = 0; e < channels.size(); ++e) {
      const auto routes = static_cast<float>(loads_.routes()[channels[e]]);
      edges_[e] = {routes, 0};
      edge_cost_[e] = cost(weights ? routes * weights[raw(channels[e])] : routes);
      edge_port_[e] = port_[channels[e]];
    }
    if (!pass_.again) return;
    for (std::size_t e = 0; e < channels.size(); ++e) edge_of_[channels[e]] = e;
  }

  void read_tree(std::span<const PortNumber> row) {
    const auto order = dag_.order();
    for (std::size_t at = 1; at < order.size(); ++at) {
      edge_at_[at] = edge_of_[graph_.channel_at(order[at], row[raw(order[at])])];
    }
  }

  /// Adds the tree's load and writes its entries, or takes the load off. In one pass from the far switches
  /// inward, each hands on its own hosts' routes and those it received.
  template <int Sign>
  void carry(std::span<PortNumber> row) {
    const auto order = dag_.order();
    const std::int32_t* parents = dag_.parents().data();
    const Pass pass = pass_;
    const float* weights = loads_.weighted() ? loads_.weights().data() : nullptr;
    std::copy_n(senders_.begin(), order.size(), flow_.begin());
    for (std::size_t at = order.size() - 1; at > 0; --at) {
      const std::uint32_t e = edge_at_[at];
      if (Sign > 0) row[raw(order[at])] = edge_port_[e];
      const std::int32_t flow = flow_[at];
      if (flow == 0) continue;
      flow_[parents[e]] += flow;
      Edge& edge = edges_[e];
      edge.change += Sign * flow;
      // Past 2^24 routes, rounding could take an emptied channel below zero.
      const float routes = std::abs(edge.routes + pass.own_weight * static_cast<float>(edge.change));
      edge_cost_[e] = pass.cost(weights ? routes * weights[raw(dag_.channels()[e])] : routes);
    }
  }

  const SwitchGraph& graph_;
  const ChannelLoads& loads_;
  ForwardingTables& tables_;
  ShortestPathDag dag_;
  CheapestTree tree_{dag_};
  Pass pass_;
  std::vector<Edge> edges_;
  std::vector<float> edge_cost_;
  std::vector<PortNumber> edge_port_;
  std::vector<std::uint32_t> edge_at_;  // this and the next two are by position in the DAG
  std::vector<std::int32_t> senders_;
  std::vector<std::int32_t> flow_;
  IdVector<ChannelId, std::uint32_t> edge_of_;
  IdVector<ChannelId, PortNumber> port_;
};

Balancer::Balancer(const Adjacency& adjacency, ChannelLoads& loads, ForwardingTables& tables)
    : adjacency_(adjacency), loads_(loads), tables_(tables), workers_(loads.worker_limit()) {}

Balancer::~Balancer() = default;

void Balancer::route(const DestinationGroups& groups) {
  const std::size_t batch_size = batch_size_for(groups);
  sweep(groups, batch_size, {.own_weight = std::max(1.0F, static_cast<float>(batch_size) / 2)});
}

void Balancer::reroute(const DestinationGroups& groups, std::size_t batch_size, LoadCost cost) {
  sweep(groups, batch_size, {.again = true, .cost = cost});
}

void Balancer::sweep(const DestinationGroups& groups, std::size_t batch_size, const Pass& pass) {
  loads_.sweep(groups, batch_size, [&](const DestinationGroup& group, std::size_t worker, auto& change) {
    if (!workers_[worker]) workers_[worker] = std::make_unique<Worker>(*this, group.root);
    workers_[worker]->route(group, pass, change);
  });
}

}  // namespace weft
