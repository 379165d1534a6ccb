// Three ways to start, in order of preference:
//  1. Up*/down* in the first lane, if that costs hosts no detour, as in fat trees. It leaves the most choice.
//  2. Shortest paths fitted into all lanes.
//  3. Up*/down* in the first lane, detours and all, and the others shaped by as many shortest paths as they
//  take.

#include "routing/engines/weave/starting_point.hpp"

#include <algorithm>

#include "routing/engines/common/management_routes.hpp"
#include "routing/engines/common/switch_orders.hpp"
#include "routing/engines/weave/escape.hpp"
#include "routing/engines/weave/ordered_tree.hpp"
#include "routing/engines/weave/skeleton.hpp"

namespace weft::weave {
namespace {

/// The hops from every host to every switch that has hosts.
std::uint64_t host_hops(const Problem& problem, const ForwardingTables& tables) {
  std::uint64_t total = 0;
  OrderedTree tree;
  for (const SwitchId root : problem.graph.switches()) {
    if (problem.graph.hosts_at(root) == 0) continue;
    read_tree(problem.graph, tables.toward(problem.own_lid(root)), tree.steps);
    put_in_order(tree, root);
    for (const SwitchId at : tree.order) total += std::uint64_t{problem.graph.hosts_at(at)} * tree.hops[at];
  }
  return total;
}

/// Which order fits the fewest lanes differs from fabric to fabric. Switches with hosts always come first.
std::vector<SwitchOrder> root_orders(const Problem& problem) {
  SwitchOrder numbered;
  for (const SwitchId at : problem.graph.switches()) numbered.push_back(at);
  std::vector<SwitchOrder> orders{most_connected_order(problem.adjacency, numbered[0]), numbered,
                                  breadth_first_order(problem.adjacency, numbered[0])};
  for (SwitchOrder& order : orders) {
    std::stable_partition(order.begin(), order.end(),
                          [&](SwitchId at) { return problem.graph.hosts_at(at) > 0; });
  }
  return orders;
}

Woven one_tree_a_switch(const Problem& problem, const ForwardingTables& shortest) {
  const Lanes empty(problem.options.lanes, AcyclicTurns(problem.graph));
  Woven escape{ForwardingTables(problem.fabric), empty};
  grow_escape(problem, escape.lanes[0], escape.tables);
  if (host_hops(problem, escape.tables) == host_hops(problem, shortest)) return escape;

  const std::vector<SwitchOrder> orders = root_orders(problem);
  Woven skeleton{ForwardingTables(problem.fabric), {}};
  for (const SwitchOrder& roots : orders) {
    skeleton.lanes = empty;
    if (grow_skeleton(problem, roots, skeleton.lanes, skeleton.tables)) return skeleton;
  }
  if (empty.size() > 1)
    grow_skeleton(problem, orders[0], std::span(escape.lanes).subspan(1), skeleton.tables);
  return escape;
}

}  // namespace

Woven starting_point(const Problem& problem, const ForwardingTables& shortest) {
  Woven start = one_tree_a_switch(problem, shortest);
  const auto share_trees = [&](const DestinationGroups& groups) {
    for (const DestinationGroup& group : groups) copy_paths(problem.own_lid(group.root), group, start.tables);
  };
  share_trees(problem.destinations.management);
  std::ranges::for_each(problem.destinations.host_classes, share_trees);
  return start;
}

}  // namespace weft::weave
