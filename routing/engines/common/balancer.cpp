#include "routing/engines/common/balancer.hpp"

#include <algorithm>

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
        add_load(-1);
      }
      tree_.choose(edge_cost_.data(), edge_at_.data());
      add_load(+1);
      write_tree(row);
      row[raw(group.root)] = destination.last_port;
    }
    const auto channels = dag_.channels();
    for (std::size_t e = 0; e < channels.size(); ++e) change[channels[e]] += edges_[e].change;
  }

 private:
  struct Edge {
    float routes;  // before this batch
    std::int32_t change;
    float weight;
    PortNumber port;
  };

  float cost_of(const Edge& edge) const {
    return pass_.cost((edge.routes + pass_.own_weight * static_cast<float>(edge.change)) * edge.weight);
  }

  void move_root(SwitchId root) {
    dag_.move_root(root);
    tree_.follow_dag();
    const auto order = dag_.order();
    for (std::size_t at = 0; at < order.size(); ++at)
      senders_[at] = static_cast<int>(graph_.hosts_at(order[at]));
    const auto channels = dag_.channels();
    for (std::size_t e = 0; e < channels.size(); ++e) {
      const ChannelId id = channels[e];
      edges_[e] = {static_cast<float>(loads_.routes()[id]), 0, loads_.weights()[id], port_[id]};
      edge_cost_[e] = cost_of(edges_[e]);
      if (pass_.again) edge_of_[id] = e;
    }
  }

  void read_tree(std::span<const PortNumber> row) {
    const auto order = dag_.order();
    for (std::size_t at = 1; at < order.size(); ++at) {
      edge_at_[at] = edge_of_[graph_.channel_at(order[at], row[raw(order[at])])];
    }
  }

  /// One pass from the far switches inward: each hands on its own hosts' routes and those it received.
  void add_load(int sign) {
    const std::size_t size = dag_.order().size();
    const std::int32_t* parents = dag_.parents().data();
    std::copy_n(senders_.begin(), size, flow_.begin());
    for (std::size_t at = size - 1; at > 0; --at) {
      if (flow_[at] == 0) continue;
      const std::uint32_t e = edge_at_[at];
      flow_[parents[e]] += flow_[at];
      edges_[e].change += sign * flow_[at];
      edge_cost_[e] = cost_of(edges_[e]);
    }
  }

  void write_tree(std::span<PortNumber> row) const {
    const auto order = dag_.order();
    const Edge* edges = edges_.data();
    const std::uint32_t* edge_at = edge_at_.data();
    for (std::size_t at = 1; at < order.size(); ++at) row[raw(order[at])] = edges[edge_at[at]].port;
  }

  const SwitchGraph& graph_;
  const ChannelLoads& loads_;
  ForwardingTables& tables_;
  ShortestPathDag dag_;
  CheapestTree tree_{dag_};
  Pass pass_;
  std::vector<Edge> edges_;
  std::vector<float> edge_cost_;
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
