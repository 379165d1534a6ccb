#include "routing/engines/weave/ordered_tree.hpp"

#include <algorithm>

namespace weft::weave {

void put_in_order(OrderedTree& tree, SwitchId root) {
  constexpr std::uint16_t unknown = UINT16_MAX;
  tree.hops.assign(tree.steps.size(), unknown);
  tree.hops[root] = 0;
  tree.order.assign(1, root);
  for (const SwitchId source : tree.steps.ids()) {
    if (tree.steps[source].channel == no_channel) continue;
    const std::size_t first = tree.order.size();
    for (SwitchId at = source; tree.hops[at] == unknown; at = tree.steps[at].next) tree.order.push_back(at);
    std::reverse(tree.order.begin() + first, tree.order.end());
    for (const SwitchId at : std::span(tree.order).subspan(first))
      tree.hops[at] = tree.hops[tree.steps[at].next] + 1;
  }
}

}  // namespace weft::weave
