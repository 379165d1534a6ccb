#include "routing/repair/repair.hpp"

#include <algorithm>

#include "routing/repair/ordering.hpp"
#include "routing/repair/repairer.hpp"
#include "support/parallel.hpp"

namespace weft {
namespace {

/// Where the VL depends on the ports, a port that is new takes the table by which packets start at other
/// switches. The default table would put SL 0 on the same VL, but the other SLs on VLs that are not safe.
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
  if (model == channels.end() || entry_table(*model)[0] != default_lane_table[0]) return lanes;
  for (const NodeId node : fabric.nodes().ids()) {
    for_each_port_pair(fabric, node, [&](PortNumber in, PortNumber out) {
      if (lanes.table(node, in, out) == default_lane_table)
        lanes.set(fabric, node, in, out, entry_table(*model));
    });
  }
  return lanes;
}

/// The origin, repaired for the cables that are still missing, if a safe order leads there.
std::optional<repairing::Repaired> repair_origin(const Fabric& fabric, const Routing& origin,
                                                 bool ignore_rates, const repairing::Repairer& present) {
  repairing::Repairer repairer(fabric, origin, ignore_rates);
  if (repairer.cover() != present.cover()) return std::nullopt;
  std::optional<repairing::Repaired> goal = repairer.run();
  return goal && present.lead_to(*goal) ? std::move(goal) : std::nullopt;
}

/// The way back is taken if it is clearly better, or else if it is no worse and changes few more entries.
bool is_worth_going_back(const repairing::Repaired& back, const repairing::Repaired& onward) {
  constexpr float clear_peak = 1.05F;
  constexpr double clear_hops = 1.001;
  if (back.peak > clear_peak * onward.peak) return false;
  return clear_peak * back.peak < onward.peak || clear_hops * back.hops < onward.hops ||
         back.change_over.size() <= 2 * onward.change_over.size();
}

}  // namespace

std::optional<Repair> try_repair(const Fabric& fabric, const Routing& before, const RepairOptions& options) {
  repairing::Repairer repairer(fabric, before, options.ignore_rates);
  std::optional<repairing::Repaired> best;
  if (options.origin != nullptr && repairer.has_returned_cables())
    best = repair_origin(fabric, *options.origin, options.ignore_rates, repairer);
  if (!best || best->tables != options.origin->tables) {
    std::optional<repairing::Repaired> onward = repairer.run();
    if (onward && !(best && is_worth_going_back(*best, *onward))) best = std::move(onward);
  }
  if (!best) return std::nullopt;
  const repairing::Cover cover = repairer.cover();
  const bool is_safe = cover.management && (cover.multicast || before.multicast.empty());
  Repair repair{.routing = {std::move(best->tables), before.levels,
                            lanes_for_new_ports(fabric, before, repairer), std::move(best->multicast)},
                .change_over = std::move(best->change_over),
                .stays_deadlock_free = is_safe,
                .stays_safe_for_connections = is_safe && cover.connections};
  repair.displaced =
      displaced_entries(fabric, options.origin != nullptr ? *options.origin : before, repair.routing);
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
  return repaired ? std::move(*repaired) : replace(fabric, before, fallback, options);
}

}  // namespace weft
