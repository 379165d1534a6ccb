#include "routing/engines/weave/lane_balancer.hpp"

#include <optional>

#include <tbb/parallel_for.h>

#include "routing/engines/weave/tree_grower.hpp"

namespace weft::weave {
namespace {

class Worker {
 public:
  Worker(const Problem& problem, const LaneMasks& masks, const ChannelLoads& loads, LoadCost cost)
      : graph_(problem.graph),
        loads_(loads),
        grower_(problem, masks),
        cost_of_(cost),
        cost_(loads.routes().size()) {}

  void reroute(const DestinationGroup& group, ForwardingTables& tables, ChannelLoads::Counts& change) {
    routes_ = loads_.routes();
    for (const ChannelId id : cost_.ids()) update_cost(id);
    for (const Destination& destination : group.destinations) {
      const std::span<PortNumber> row = tables.toward(destination.lid);
      read_tree(graph_, row, earlier_.steps);
      put_in_order(earlier_, group.root);
      add_load(earlier_, -1, change);
      const OrderedTree& grown = grower_.grow(earlier_, cost_);
      const bool better = hops_and_cost(grown) <= hops_and_cost(earlier_);
      add_load(better ? grown : earlier_, +1, change);
      if (better) write_tree(graph_, grown.steps, row);
      row[raw(group.root)] = destination.last_port;
    }
  }

 private:
  void update_cost(ChannelId id) {
    cost_[id] = cost_of_(static_cast<float>(routes_[id]) * loads_.weights()[id]);
  }

  void add_load(const OrderedTree& tree, int sign, ChannelLoads::Counts& change) {
    for_each_flow(graph_, tree, received_, [&](ChannelId id, std::uint32_t routes) {
      routes_[id] += sign * routes;
      change[id] += sign * routes;
      update_cost(id);
    });
  }

  std::pair<std::uint64_t, double> hops_and_cost(const OrderedTree& tree) {
    std::pair<std::uint64_t, double> total;
    for_each_flow(graph_, tree, received_, [&](ChannelId id, std::uint32_t routes) {
      total.first += routes;
      total.second += static_cast<double>(cost_[id]) * routes;
    });
    return total;
  }

  const SwitchGraph& graph_;
  const ChannelLoads& loads_;
  TreeGrower grower_;
  LoadCost cost_of_;
  IdVector<ChannelId, float> cost_;
  ChannelLoads::Counts routes_;
  OrderedTree earlier_;
  IdVector<SwitchId, std::uint32_t> received_;
};

}  // namespace

void add_loads(const Problem& problem, const DestinationGroups& groups, const ForwardingTables& tables,
               ChannelLoads& loads) {
  loads.sweep(groups, groups.size(),
              [&](const DestinationGroup& group, std::size_t /*worker*/, auto& change) {
                OrderedTree tree;
                IdVector<SwitchId, std::uint32_t> received;
                for (const Destination& destination : group.destinations) {
                  read_tree(problem.graph, tables.toward(destination.lid), tree.steps);
                  put_in_order(tree, group.root);
                  for_each_flow(problem.graph, tree, received,
                                [&](ChannelId id, std::uint32_t routes) { change[id] += routes; });
                }
              });
}

void reroute_within_lanes(const Problem& problem, const DestinationGroups& groups, const LaneMasks& masks,
                          std::size_t batch_size, LoadCost cost, ChannelLoads& loads,
                          ForwardingTables& tables) {
  std::vector<std::optional<Worker>> workers(loads.worker_limit());
  loads.sweep(groups, batch_size, [&](const DestinationGroup& group, std::size_t worker, auto& change) {
    if (!workers[worker]) workers[worker].emplace(problem, masks, loads, cost);
    workers[worker]->reroute(group, tables, change);
  });
}

void follow_within_lanes(const Problem& problem, const DestinationGroups& groups, const LaneMasks& masks,
                         const ForwardingTables& wanted, ForwardingTables& tables) {
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, groups.size(), 4), [&](const auto& range) {
    TreeGrower grower(problem, masks);
    IdVector<ChannelId, float> cost(problem.graph.channels().size(), 1);
    OrderedTree earlier;
    Tree model;
    const auto price_model = [&](float price) {
      for (const Step step : model) {
        if (step.channel != no_channel) cost[step.channel] = price;
      }
    };
    for (const DestinationGroup& group : std::span(groups).subspan(range.begin(), range.size())) {
      for (const Destination& destination : group.destinations) {
        const std::span<PortNumber> row = tables.toward(destination.lid);
        read_tree(problem.graph, row, earlier.steps);
        put_in_order(earlier, group.root);
        read_tree(problem.graph, wanted.toward(destination.lid), model);
        price_model(0);
        write_tree(problem.graph, grower.grow(earlier, cost).steps, row);
        price_model(1);
        row[raw(group.root)] = destination.last_port;
      }
    }
  });
}

void shorten_within_lanes(const Problem& problem, std::span<const SwitchId> roots, const LaneMasks& masks,
                          ForwardingTables& tables) {
  constexpr std::size_t roots_per_task = 32;
  const IdVector<ChannelId, float> no_cost(problem.graph.channels().size());
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, roots.size(), roots_per_task), [&](const auto& range) {
    TreeGrower grower(problem, masks);
    OrderedTree earlier;
    for (const SwitchId root : roots.subspan(range.begin(), range.size())) {
      const std::span<PortNumber> row = tables.toward(problem.own_lid(root));
      read_tree(problem.graph, row, earlier.steps);
      put_in_order(earlier, root);
      write_tree(problem.graph, grower.grow(earlier, no_cost).steps, row);
      row[raw(root)] = management_port;
    }
  });
}

}  // namespace weft::weave
