#include "topologies/failures.hpp"

#include <algorithm>

#include <boost/pending/disjoint_sets.hpp>

#include "support/error.hpp"
#include "topologies/random.hpp"

namespace weft {
namespace {

using Forest = boost::disjoint_sets_with_storage<>;

/// Returns false if the channel's ends were joined already.
bool join(Forest& forest, const Channel& channel) {
  const std::size_t a = forest.find_set(raw(channel.from));
  const std::size_t b = forest.find_set(raw(channel.to));
  if (a != b) forest.link(a, b);
  return a != b;
}

std::size_t count_parts(const SwitchGraph& graph, const IdVector<SwitchId, bool>& failed) {
  Forest forest(graph.switch_count());
  std::size_t parts = std::count(failed.begin(), failed.end(), false);
  for (const Channel& channel : graph.channels()) {
    if (channel.from < channel.to && !failed[channel.from] && !failed[channel.to] && join(forest, channel))
      --parts;
  }
  return parts;
}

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
  const std::size_t parts = count_parts(graph, failed);
  std::size_t chosen = 0;
  for (const SwitchId id : order) {
    if (chosen == failures.switches || chosen + 1 == order.size()) break;
    failed[id] = true;
    if (failures.keep_connected && count_parts(graph, failed) > parts) failed[id] = false;
    chosen += failed[id] ? 1 : 0;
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
  Forest forest(graph.switch_count());
  std::vector<CableId> cables;
  for (const Channel& channel : order) {
    if (failed[channel.from] || failed[channel.to] || (failures.keep_connected && join(forest, channel)))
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

  FabricDraft draft{.name = fabric.name(), .family = fabric.draft().family, .ethernet = fabric.ethernet()};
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
