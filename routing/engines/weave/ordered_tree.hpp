#pragma once

#include <cstdint>
#include <vector>

#include "routing/engines/common/tree.hpp"

namespace weft::weave {

/// A tree with its switches listed so that each comes after its next hop.
struct OrderedTree {
  Tree steps;
  std::vector<SwitchId> order;
  IdVector<SwitchId, std::uint16_t> hops;
};

/// Fills in `order` and `hops` from `steps`.
void put_in_order(OrderedTree& tree, SwitchId root);

/// Calls `carry(channel, routes)` for each channel that takes host routes in the tree. `received` is scratch.
template <class Carry>
void for_each_flow(const SwitchGraph& graph, const OrderedTree& tree,
                   IdVector<SwitchId, std::uint32_t>& received, Carry carry) {
  received.assign(tree.steps.size(), 0);
  for (std::size_t i = tree.order.size() - 1; i > 0; --i) {
    const SwitchId at = tree.order[i];
    const std::uint32_t routes = received[at] + graph.hosts_at(at);
    if (routes == 0) continue;
    received[tree.steps[at].next] += routes;
    carry(tree.steps[at].channel, routes);
  }
}

}  // namespace weft::weave
