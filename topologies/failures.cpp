#include "topologies/failures.hpp"

#include "support/disjoint_sets.hpp"
#include "support/error.hpp"
#include "support/random.hpp"

namespace weft {
namespace {

/// Tells whether a switch's neighbours still reach each other without it. A search starts from each, all
/// advance together, and they stop when all have met or one group has run out. So the time depends on the
/// smaller side of a split, or on the detour around the switch, and not on the fabric's size.
class SplitTest {
 public:
  explicit SplitTest(const SwitchGraph& graph) : graph_(graph), search_of_(graph.switch_count(), unvisited) {}

  /// `failed` includes `id`.
  bool splits(SwitchId id, const IdVector<SwitchId, bool>& failed) {
    for (const SwitchId visited : queue_) search_of_[visited] = unvisited;
    queue_.clear();
    for (const ChannelId channel : graph_.channels_from(id)) {
      const SwitchId to = graph_.channels()[channel].to;
      if (!failed[to] && search_of_[to] == unvisited) visit(to, queue_.size());
    }
    std::size_t groups = queue_.size();
    DisjointSets met(groups);
    std::vector<std::size_t> waiting(groups, 1);  // in the queue, for each group
    for (std::size_t next = 0; groups > 1; ++next) {
      const std::size_t search = search_of_[queue_[next]];
      for (const ChannelId channel : graph_.channels_from(queue_[next])) {
        const SwitchId to = graph_.channels()[channel].to;
        if (failed[to]) continue;
        const std::size_t own = met.find(search);
        if (search_of_[to] == unvisited) {
          visit(to, search);
          ++waiting[own];
        } else if (const std::size_t other = met.find(search_of_[to]); other != own) {
          met.join(own, other);
          waiting[met.find(own)] = waiting[own] + waiting[other];
          --groups;
        }
      }
      if (--waiting[met.find(search)] == 0 && groups > 1) return true;
    }
    return false;
  }

 private:
  static constexpr std::size_t unvisited = SIZE_MAX;

  void visit(SwitchId id, std::size_t search) {
    search_of_[id] = search;
    queue_.push_back(id);
  }

  const SwitchGraph& graph_;
  IdVector<SwitchId, std::size_t> search_of_;
  std::vector<SwitchId> queue_;
};

void require_enough(const Fabric& fabric, std::size_t available, std::size_t wanted, std::string_view what,
                    const Failures& failures) {
  if (available >= wanted) return;
  throw InputError(fabric.name(),
                   fmt::format("{} {} cannot fail{}; at most {} can", wanted, what,
                               failures.keep_connected ? " and leave it connected" : "", available));
}

IdVector<SwitchId, bool> choose_switches(const Fabric& fabric, const Failures& failures,
                                         std::mt19937_64& random) {
  const SwitchGraph& graph = fabric.graph();
  std::vector<SwitchId> order;
  for (const SwitchId id : graph.switches()) order.push_back(id);
  seeded_shuffle(order, random);
  IdVector<SwitchId, bool> failed(graph.switch_count());
  SplitTest test(graph);
  std::size_t chosen = 0;
  IdVector<SwitchId, bool> passed_over(graph.switch_count());
  for (std::size_t next = 0; next < order.size() && chosen < failures.switches && chosen + 1 < failed.size();
       ++next) {
    const SwitchId id = order[next];
    failed[id] = true;
    passed_over[id] = failures.keep_connected && test.splits(id, failed);
    failed[id] = !passed_over[id];
    if (passed_over[id]) continue;
    ++chosen;
    // A switch that was kept to connect a branch may fail once the whole branch has failed.
    for (const ChannelId channel : graph.channels_from(id)) {
      const SwitchId neighbour = graph.channels()[channel].to;
      if (passed_over[neighbour]) order.push_back(neighbour);
      passed_over[neighbour] = false;
    }
  }
  require_enough(fabric, chosen, failures.switches, "switches", failures);
  return failed;
}

std::vector<CableId> choose_links(const Fabric& fabric, const Failures& failures,
                                  const IdVector<SwitchId, bool>& failed, std::mt19937_64& random) {
  const SwitchGraph& graph = fabric.graph();
  std::vector<Channel> order;
  for (const ChannelId id : graph.channels().ids()) {
    if (id < graph.channels()[id].reverse) order.push_back(graph.channels()[id]);
  }
  seeded_shuffle(order, random);
  // Failures are taken from the back, so a spanning forest grown from the front is what must stay.
  DisjointSets forest(graph.switch_count());
  std::vector<CableId> cables;
  for (const Channel& channel : order) {
    if (failed[channel.from] || failed[channel.to] ||
        (failures.keep_connected && forest.join(raw(channel.from), raw(channel.to))))
      continue;
    cables.push_back(*fabric.cable_at({graph.node_of(channel.from), channel.port}));
  }
  require_enough(fabric, cables.size(), failures.links, "links", failures);
  return {cables.end() - static_cast<std::ptrdiff_t>(failures.links), cables.end()};
}

}  // namespace

Fabric with_failures(const Fabric& fabric, const Failures& failures) {
  if (failures.links == 0 && failures.switches == 0) return fabric;
  std::mt19937_64 random(failures.seed);
  const IdVector<SwitchId, bool> failed = choose_switches(fabric, failures, random);
  std::vector<NodeId> nodes;
  for (const SwitchId id : failed.ids()) {
    if (failed[id]) nodes.push_back(fabric.graph().node_of(id));
  }
  return without(fabric, nodes, choose_links(fabric, failures, failed, random));
}

Fabric without(const Fabric& fabric, const std::vector<NodeId>& nodes, const std::vector<CableId>& cables) {
  IdVector<NodeId, bool> gone(fabric.nodes().size());
  IdVector<CableId, bool> cut(fabric.cables().size());
  for (const NodeId id : nodes) gone[id] = true;
  for (const CableId id : cables) cut[id] = true;
  IdVector<NodeId, bool> lost_one(gone.size());
  IdVector<NodeId, bool> kept_one(gone.size());
  for (const CableId id : cut.ids()) {
    const Cable& cable = fabric.cables()[id];
    cut[id] = cut[id] || gone[cable.a.node] || gone[cable.b.node];
    for (const PortRef end : {cable.a, cable.b}) (cut[id] ? lost_one : kept_one)[end.node] = true;
  }

  FabricDraft draft{.name = fabric.name(),
                    .family = fabric.draft().family,
                    .ethernet = fabric.ethernet(),
                    .installation = fabric.draft().installation,
                    .stand_in_lids = fabric.draft().stand_in_lids};
  IdVector<NodeId, std::optional<NodeId>> renumbered(gone.size());
  for (const NodeId id : gone.ids()) {
    if (gone[id] || (!fabric.node(id).is_switch() && lost_one[id] && !kept_one[id])) continue;
    renumbered[id] = draft.nodes.add(fabric.node(id));
  }
  const auto moved = [&](PortRef port) { return PortRef{*renumbered[port.node], port.port}; };
  for (const CableId id : cut.ids()) {
    const Cable& cable = fabric.cables()[id];
    if (!cut[id]) draft.cables.push_back({moved(cable.a), moved(cable.b), cable.rate});
  }
  if (const auto origin = fabric.draft().origin; origin && renumbered[origin->node]) {
    const auto cable = fabric.cable_at(*origin);
    if (!cable || !cut[*cable]) draft.origin = moved(*origin);
  }
  return Fabric(std::move(draft));
}

}  // namespace weft
