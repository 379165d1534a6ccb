#include "analysis/routing_change.hpp"

#include <algorithm>
#include <filesystem>

#include "routing/formats/repair_files.hpp"
#include "routing/formats/routing_folder.hpp"
#include "routing/groups/grouping.hpp"
#include "routing/repair/carry_over.hpp"
#include "routing/repair/repair.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/stopwatch.hpp"
#include "topologies/format.hpp"

namespace weft::analysis {
namespace {

/// Empty unless `folder` is one and has that file.
std::string file_in(const std::string& folder, std::string_view name) {
  const std::filesystem::path path = std::filesystem::path(folder) / name;
  std::error_code absent;
  return std::filesystem::is_regular_file(path, absent) ? path.string() : "";
}

/// A subnet.lst has no LMCs, so its ports take those of the present fabric, if their LIDs leave room.
Fabric read_earlier_fabric(const std::string& path, const Fabric& present) {
  const FabricDraft listed = formats::read_fabric(read_text_file(path), {});
  std::uint8_t usual = 0;
  for (const Endpoint& endpoint : present.graph().endpoints()) usual = std::max(usual, endpoint.address.lmc);
  FabricDraft draft = listed;
  for (const PortRef port : addressed_ports(draft)) {
    Node& node = draft.nodes[port.node];
    const auto same = present.find_node(node.guid);
    const bool is_known = same && raw(port.port) <= present.node(*same).port_count() &&
                          (node.is_switch() || present.cable_at({*same, port.port}));
    node.ports[port.port].lmc = is_known           ? present.node(*same).address(port.port).lmc
                                : node.is_switch() ? 0
                                                   : usual;
  }
  return Fabric(assign_missing_lids(draft) == 0 ? draft : listed);
}

/// Generated fabrics share their GUIDs, so the cables must tell.
bool is_same_site(const Fabric& old, const Fabric& present) {
  std::size_t between_switches = 0, kept = 0;
  for (const auto& [a, b, rate] : old.cables()) {
    const auto near = present.find_node(old.node(a.node).guid),
               far = present.find_node(old.node(b.node).guid);
    if (!old.node(a.node).is_switch() || !old.node(b.node).is_switch() || !near || !far) continue;
    const auto peer = present.peer({*near, a.port});
    between_switches += peer ? 1 : 0;
    kept += peer == PortRef{*far, b.port} ? 1 : 0;
  }
  const auto is_shared = [&](const Node& node) {
    const auto same = old.find_node(node.guid);
    return node.is_switch() && same && old.node(*same).port_count() == node.port_count();
  };
  return std::ranges::any_of(present.nodes(), is_shared) &&
         (between_switches < 4 || 2 * kept >= between_switches);
}

void warn_of_other_lids(const std::string& source) {
  warn(source +
       ": some ports have other LIDs here than in the fabric. They are matched by GUID, but a change-over "
       "holds only while LIDs stay as they are");
}

}  // namespace

EarlierRouting read_earlier_routing(const Fabric& fabric, const std::string& path, const SiteLanes& site) {
  const std::string subnet = file_in(path, dumps::file_names::subnet);
  const bool has_own_fabric = !subnet.empty() && fabric.graph().switch_count() > 0;
  const Fabric old = has_own_fabric ? read_earlier_fabric(subnet, fabric) : fabric;
  EarlierRouting earlier{read_routing(old, {.path = path}, site.tables ? SiteLanes{} : site)};
  const ForwardingMode forwarding = earlier.routing.forwarding;
  earlier.routing.groups = {};
  for (const dumps::DamagedTable& table : std::exchange(earlier.damaged, {})) {
    const std::string message =
        fmt::format("the old table of {} is unknown: {}", describe(old.node(table.id)), table.reason);
    if (has_own_fabric || !table.is_absent) throw InputError(path, message);
    warn(fmt::format("{}: {}; it is taken as a new switch", path, message));
  }
  if (has_own_fabric) {
    if (!is_same_site(old, fabric))
      throw InputError(subnet,
                       "has other switches or mostly other cables; are the tables of another fabric?");
    if (!keeps_lids(old, fabric)) warn_of_other_lids(subnet);
    if (const std::string displaced = file_in(path, dumps::file_names::displaced); !displaced.empty()) {
      earlier.origin = carry_origin(old, earlier.routing, dumps::read_displaced(displaced, old), fabric);
      earlier.files.push_back(displaced);
    }
    earlier.routing = carry_over(old, earlier.routing, fabric);
  }
  earlier.routing.forwarding = forwarding;
  if (site.tables) earlier.routing.lanes = *site.tables;
  if (earlier.origin) earlier.origin->lanes = earlier.routing.lanes;
  return earlier;
}

EarlierRouting earlier_routing(const Fabric& fabric, const Fabric& old, const SourcedRouting& routing) {
  if (fabric.graph().switch_count() > 0 && !is_same_site(old, fabric))
    throw InputError(old.name(),
                     "has other switches or mostly other cables; are the tables of another fabric?");
  if (!routing.damaged.empty()) {
    const dumps::DamagedTable& table = routing.damaged.front();
    throw InputError(routing.name, fmt::format("the old table of {} is unknown: {}",
                                               describe(old.node(table.id)), table.reason));
  }
  if (!keeps_lids(old, fabric)) warn_of_other_lids(old.name());
  EarlierRouting earlier{{{.name = routing.name,
                           .assumes_one_lane = routing.assumes_one_lane,
                           .files = routing.files,
                           .unknown_levels = routing.unknown_levels},
                          carry_over(old, routing.routing, fabric),
                          routing.qos},
                         carry_origin(old, routing.routing, routing.displaced, fabric)};
  earlier.routing.forwarding = routing.routing.forwarding;
  return earlier;
}

SourcedRouting run_repair(const Fabric& fabric, EarlierRouting earlier, const Engine& engine,
                          EngineOptions options, const SiteLanes& site) {
  if (!options.forwarding && earlier.routing.forwarding != ForwardingMode::Static)
    options.forwarding = earlier.routing.forwarding;
  announce(fabric, "repairing " + earlier.name);
  const Stopwatch stopwatch;
  std::optional<Repair> repaired = try_repair(
      fabric, earlier.routing, {options.ignore_rates, earlier.origin ? &*earlier.origin : nullptr});
  if (repaired && options.forwarding)
    add_port_groups(fabric, GroupRule::Balanced, *options.forwarding, options, repaired->routing);
  SourcedRouting result = repaired
                              ? SourcedRouting{{.name = "repair",
                                                .promises_deadlock_freedom = repaired->stays_deadlock_free,
                                                .assumes_one_lane = earlier.assumes_one_lane &&
                                                                    earlier.routing.lanes.is_default(),
                                                .unknown_levels = earlier.unknown_levels},
                                               std::move(repaired->routing),
                                               earlier.qos,
                                               options.compute_nodes}
                              : run_engine(fabric, engine, options, site);
  ChangeOver order = repaired ? std::move(repaired->change_over)
                              : order_nearest_first(fabric, earlier.routing.tables, result.routing.tables);
  result.route_seconds = stopwatch.seconds();
  result.files.insert(result.files.begin(), earlier.files.begin(), earlier.files.end());
  result.from = earlier.name;
  result.is_repair = repaired.has_value();
  result.change = {std::move(earlier.routing), std::move(order)};
  if (repaired) result.displaced = std::move(repaired->displaced);
  return result;
}

void add_change(const Fabric& fabric, const RoutingRequest& request, const SiteLanes& site,
                SourcedRouting& routing) {
  EarlierRouting earlier = read_earlier_routing(fabric, request.from, site);
  routing.from = request.from;
  routing.files.insert(routing.files.end(), earlier.files.begin(), earlier.files.end());
  const std::string order = request.change_over.empty()
                                ? file_in(request.tables.path, dumps::file_names::change_over)
                                : request.change_over;
  routing.change = {
      std::move(earlier.routing),
      order.empty() ? ChangeOver() : dumps::read_change_over(order, fabric, routing.routing.tables)};
  if (order.empty()) return;
  routing.files.push_back(order);
  const RoutingChange& change = *routing.change;
  const auto idle = std::ranges::count_if(change.order, [&](const EntryChange& entry) {
    return change.before.tables.port(entry.at, entry.lid) == entry.port;
  });
  if (idle > 0) {
    warn(fmt::format("{}: rows whose entry is the same in {}: {}; was it made from other tables?", order,
                     request.from, idle));
  }
}

}  // namespace weft::analysis
