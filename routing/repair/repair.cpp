#include "routing/repair/repair.hpp"

#include <algorithm>

#include "routing/groups/grouping.hpp"
#include "routing/repair/ordering.hpp"
#include "routing/repair/repairer.hpp"
#include "support/parallel.hpp"

namespace weft {
namespace {

/// Where the VL depends on the ports, a new link between switches takes the table by which packets start at
/// other switches. The default table would put SL 0 on the same VL, but the other SLs on VLs that are not
/// safe.
LaneMap lanes_for_new_ports(const Fabric& fabric, const Routing& before,
                            const repairing::Repairer& repairer) {
  LaneMap lanes = before.lanes;
  if (lanes.is_default() || levels_in_use(fabric, before.levels).count() > 1 ||
      (!repairer.has_returned_cables() && repairer.newcomers().empty()) ||
      !depends_on_in_port(fabric, lanes)) {
    return lanes;
  }
  const auto entry_table = [&](const Channel& out) {
    return before.lanes.table(fabric.graph().node_of(out.from), management_port, out.port);
  };
  const auto& channels = fabric.graph().channels();
  const auto model = std::ranges::find_if(
      channels, [&](const Channel& out) { return entry_table(out) != default_lane_table; });
  if (model == channels.end()) return lanes;
  for (const SwitchId at : fabric.graph().switches()) {
    const NodeId node = fabric.graph().node_of(at);
    for_each_port_pair(fabric, node, [&](PortNumber in, PortNumber out) {
      // Links to hosts lie on no credit loop, and may have a site's own tables.
      const bool leads_to_switch = fabric.graph().channel_at(at, out) != no_channel;
      const LaneTable table = leads_to_switch ? entry_table(*model) : lanes.table(node, management_port, out);
      if (lanes.table(node, in, out) == default_lane_table && table[0] == default_lane_table[0])
        lanes.set(fabric, node, in, out, table);
    });
  }
  return lanes;
}

/// The origin, repaired for the cables that are still missing.
std::optional<repairing::Repaired> repair_origin(const Fabric& fabric, const Routing& origin,
                                                 bool ignore_rates, repairing::Cover cover) {
  repairing::Repairer repairer(fabric, origin, ignore_rates);
  return repairer.cover() == cover ? repairer.run() : std::nullopt;
}

bool is_clearly_better(const repairing::Repaired& a, const repairing::Repaired& b) {
  constexpr float clear_peak = 1.05F;
  constexpr double clear_hops = 1.001;
  return clear_peak * a.peak < b.peak || (a.peak <= clear_peak * b.peak && clear_hops * a.hops < b.hops);
}

}  // namespace

std::optional<Repair> try_repair(const Fabric& fabric, const Routing& before, const RepairOptions& options) {
  repairing::Repairer repairer(fabric, before, options.ignore_rates);
  const Routing* origin = options.origin != nullptr ? options.origin : &before;
  std::optional<repairing::Repaired> back, best;
  if (origin != &before && repairer.has_returned_cables())
    back = repair_origin(fabric, *origin, options.ignore_rates, repairer.cover());
  const bool is_whole = back && back->tables == origin->tables;
  const bool leads_back = back && repairer.lead_to(*back);
  if (!leads_back || !is_whole) best = repairer.run();
  // Where no safe order leads back, a routing that is as good becomes the origin.
  const bool is_new_origin = is_whole && best && best->hops <= back->hops && !is_clearly_better(*back, *best);
  // The nearer a routing stays to its origin, the likelier a safe order leads back later.
  if (leads_back && !(best && is_clearly_better(*best, *back))) best = std::move(back);
  if (!best) return std::nullopt;
  const repairing::Cover cover = repairer.cover();
  const bool is_safe = cover.management && (cover.multicast || before.multicast.empty());
  Repair repair{.routing = {std::move(best->tables), before.levels,
                            lanes_for_new_ports(fabric, before, repairer), std::move(best->multicast)},
                .change_over = std::move(best->change_over),
                .stays_deadlock_free = is_safe,
                .stays_safe_for_connections = is_safe && cover.connections};
  if (!is_new_origin) repair.displaced = displaced_entries(fabric, *origin, repair.routing);
  return repair;
}

ChangeOver order_nearest_first(const Fabric& fabric, const ForwardingTables& before,
                               const ForwardingTables& after) {
  const repairing::Turns turns(fabric.graph());
  const std::vector<repairing::Target> targets = repairing::targets_of(fabric.graph());
  std::vector<ChangeOver> changes(targets.size());
  run_tasks(targets.size(), [&](std::size_t i, std::size_t /*worker*/) {
    const Lid lid = targets[i].lid;
    std::vector<PortNumber> ports(before.toward(lid).begin(), before.toward(lid).end());
    changes[i] = repairing::order_changes(turns, targets[i], ports, after.toward(lid), nullptr);
  });
  ChangeOver all;
  for (const ChangeOver& part : changes) all.insert(all.end(), part.begin(), part.end());
  std::ranges::sort(all);
  return all;
}

Repair replace(const Fabric& fabric, const Routing& before, const Engine& engine,
               const EngineOptions& options) {
  Repair result{.routing = route(fabric, engine, options), .afresh = true};
  result.change_over = order_nearest_first(fabric, before.tables, result.routing.tables);
  return result;
}

Repair repair(const Fabric& fabric, const Routing& before, const Engine& fallback,
              const EngineOptions& options) {
  std::optional<Repair> repaired = try_repair(fabric, before, {options.ignore_rates});
  if (!repaired) return replace(fabric, before, fallback, options);
  add_port_groups(fabric, GroupRule::Balanced, options.forwarding.value_or(before.forwarding), options,
                  repaired->routing);
  return std::move(*repaired);
}

}  // namespace weft
