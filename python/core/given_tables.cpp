#include "python/core/given_tables.hpp"

#include "python/core/arrays.hpp"
#include "routing/engines/common/lane_assignment.hpp"
#include "routing/engines/common/spread_lanes.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"

namespace weft::python {
namespace {

/// Calls `visit(row, lid, at, value)` for each cell, in order, so that the first fault is the one reported.
template <class Visit>
void for_each_cell(const SwitchGraph& graph, std::string_view cells, const Visit& visit) {
  const std::vector<Destination> rows = destinations_of(graph);
  if (cells.size() != rows.size() * graph.switch_count())
    throw InputError("the array does not fit the fabric");
  for (std::size_t row = 0, cell = 0; row < rows.size(); ++row) {
    for (const SwitchId at : graph.switches())
      visit(row, rows[row].lid, at, static_cast<std::uint8_t>(cells[cell++]));
  }
}

/// A switch on a circle that packets for `lid` would go round, or `no_switch`.
SwitchId find_forwarding_loop(const SwitchGraph& graph, const ForwardingTables& tables, Lid lid) {
  IdVector<SwitchId, SwitchId> reached_from(graph.switch_count(), no_switch);
  for (const SwitchId start : graph.switches()) {
    for (SwitchId at = start; reached_from[at] == no_switch;) {
      reached_from[at] = start;
      const ChannelId channel = graph.channel_at(at, tables.port(at, lid));
      if (channel == no_channel) break;
      at = graph.channels()[channel].to;
      if (reached_from[at] == start) return at;
    }
  }
  return no_switch;
}

}  // namespace

ForwardingTables tables_from(const Fabric& fabric, std::string_view ports) {
  ForwardingTables tables(fabric);
  IdVector<SwitchId, unsigned> counts;
  for (const SwitchId at : fabric.graph().switches()) counts.push_back(fabric.node(at).port_count());
  for_each_cell(fabric.graph(), ports, [&](std::size_t row, Lid lid, SwitchId at, std::uint8_t port) {
    if (port > counts[at] && port != raw(no_route)) {
      throw InputError(fmt::format("table[{}, {}] sends LID {} out of port {}, but {} has {} ports", row,
                                   raw(at), lid, port, describe(fabric.node(at)), counts[at]));
    }
    tables.set_port(at, lid, PortNumber{port});
  });
  return tables;
}

PathLevels levels_from(const Fabric& fabric, std::string_view levels) {
  const SourceGroups sources(fabric);
  PathLevels result = sources.blank_levels();
  for_each_cell(fabric.graph(), levels, [&](std::size_t row, Lid lid, SwitchId at, std::uint8_t level) {
    if (level >= max_lanes)
      throw InputError(
          fmt::format("levels[{}, {}] is {}; the highest SL is {}", row, raw(at), level, max_lanes - 1));
    result.toward(lid)[raw(at)] = ServiceLevel{level};
  });
  for (const Destination destination : destinations_of(fabric.graph())) {
    const std::span<ServiceLevel> row = result.toward(destination.lid);
    for (std::size_t group = fabric.graph().switch_count(); group < row.size(); ++group) {
      if (const auto& switches = sources.groups()[group].switches; !switches.empty())
        row[group] = row[raw(switches[0])];
    }
  }
  return result;
}

PathLevels deadlock_free_levels(const Fabric& fabric, const ForwardingTables& tables, unsigned lanes,
                                bool spread) {
  const std::vector<Destination> rows = destinations_of(fabric.graph());
  if (fabric.graph().switch_count() == 0) return {};
  std::vector<SwitchId> loops(rows.size());
  run_tasks(rows.size(), [&](std::size_t row, std::size_t /*worker*/) {
    loops[row] = find_forwarding_loop(fabric.graph(), tables, rows[row].lid);
  });
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (loops[row] == no_switch) continue;
    throw InputError(
        fmt::format("table[{}] sends LID {} round in a circle through switch {}, {}; no lanes can mend that",
                    row, rows[row].lid, raw(loops[row]), describe(fabric.node(loops[row]))));
  }
  const SourceGroups sources(fabric);
  std::optional<PathLevels> levels = algorithms::assign_lanes(fabric, sources, tables, lanes);
  if (!levels)
    throw JobFailure(
        fmt::format("out of lanes: these routes need more than {} to be free of credit loops", lanes));
  if (spread) algorithms::spread_over_lanes(fabric, sources, lanes, *levels);
  return std::move(*levels);
}

}  // namespace weft::python
