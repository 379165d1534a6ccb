#include "tests/routing/exact_loads.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <stdexcept>

#include <glpk.h>

#include "routing/paths/trace.hpp"

namespace weft::test {
namespace {

using Loads = std::vector<std::uint64_t>;
/// For each switch, the channel of its entry.
using Entries = IdVector<SwitchId, ChannelId>;

/// Nothing if a route runs into a loop.
std::optional<Loads> loads_under(const SwitchGraph& graph, const RoutesToLid& routes,
                                 const Entries& entries) {
  Loads loads(graph.channels().size());
  for (const SwitchId source : graph.switches()) {
    std::size_t hops = 0;
    for (SwitchId at = source; routes.from[source] > 0 && at != routes.to;
         at = graph.channels()[entries[at]].to) {
      if (++hops > graph.switch_count()) return std::nullopt;
      loads[raw(entries[at])] += routes.from[source];
    }
  }
  return loads;
}

/// Under every choice of entries that delivers the routes.
std::set<Loads> possible_loads(const SwitchGraph& graph, const RoutesToLid& routes) {
  std::vector<Entries> choices{{}};
  for (const SwitchId id : graph.switches()) {
    std::vector<Entries> longer;
    for (const Entries& entries : choices) {
      if (id == routes.to || graph.channels_from(id).empty()) {
        longer.emplace_back(entries).push_back(no_channel);
        continue;
      }
      for (const ChannelId channel : graph.channels_from(id)) longer.emplace_back(entries).push_back(channel);
    }
    choices = std::move(longer);
  }
  std::set<Loads> possible;
  for (const Entries& entries : choices) {
    if (const auto loads = loads_under(graph, routes, entries)) possible.insert(*loads);
  }
  return possible;
}

}  // namespace

std::vector<RoutesToLid> arriving_routes(const Fabric& fabric, const Routing& routing) {
  const SwitchGraph& graph = fabric.graph();
  std::vector<RoutesToLid> all;
  for (const Endpoint& to : graph.endpoints()) {
    if (!to.is_host() || to.attached == no_switch) continue;
    for (const Lid lid : to.lids()) {
      RoutesToLid& routes = all.emplace_back(RoutesToLid{to.attached});
      routes.from.resize(graph.switch_count());
      for (const EndpointId id : graph.endpoints().ids()) {
        const Endpoint& from = graph.endpoints()[id];
        if (from.is_host() && from.attached != to.attached &&
            trace_route(fabric, routing, {id, lid}).end == RouteEnd::Delivered)
          ++routes.from[from.attached];
      }
    }
  }
  return all;
}

// A commodity for each destination switch. Column 1 is the highest load, and the first rows hold the
// channels' loads below it.
double least_split_load(const SwitchGraph& graph, const std::vector<RoutesToLid>& routes) {
  std::map<SwitchId, std::map<SwitchId, double>> supplies;
  for (const RoutesToLid& lid : routes) {
    for (const SwitchId from : graph.switches()) supplies[lid.to][from] += lid.from[from];
  }
  if (graph.channels().empty()) return 0;
  const std::unique_ptr<glp_prob, decltype(&glp_delete_prob)> owner(glp_create_prob(), glp_delete_prob);
  glp_prob* const problem = owner.get();
  const auto add_column = [&](const std::map<int, double>& entries) {
    std::vector<int> rows{0};  // GLPK counts from 1
    std::vector<double> values{0};
    for (const auto& [row, value] : entries) {
      rows.push_back(row);
      values.push_back(value);
    }
    const int column = glp_add_cols(problem, 1);
    glp_set_col_bnds(problem, column, GLP_LO, 0, 0);
    glp_set_mat_col(problem, column, static_cast<int>(entries.size()), rows.data(), values.data());
  };
  std::map<int, double> highest;
  while (highest.size() < graph.channels().size()) {
    const int row = glp_add_rows(problem, 1);
    glp_set_row_bnds(problem, row, GLP_UP, 0, 0);
    highest[row] = -1;
  }
  add_column(highest);
  glp_set_obj_coef(problem, 1, 1);
  for (const auto& [to, supply] : supplies) {
    IdVector<SwitchId, int> row_of;
    for (const auto& [from, count] : supply) {
      row_of.push_back(glp_add_rows(problem, 1));
      glp_set_row_bnds(problem, row_of.back(), from == to ? GLP_FR : GLP_FX, count, count);
    }
    for (const ChannelId id : graph.channels().ids()) {
      const Channel& channel = graph.channels()[id];
      if (channel.from != channel.to)
        add_column({{raw(id) + 1, 1}, {row_of[channel.from], 1}, {row_of[channel.to], -1}});
    }
  }
  glp_term_out(GLP_OFF);
  if (glp_simplex(problem, nullptr) != 0 || glp_exact(problem, nullptr) != 0 ||
      glp_get_status(problem) != GLP_OPT)
    throw std::runtime_error("the linear program has no optimum");
  return glp_get_obj_val(problem);
}

bool some_tables_reach(const SwitchGraph& graph, const std::vector<RoutesToLid>& routes, std::uint64_t load) {
  std::set<Loads> reachable{Loads(graph.channels().size())};
  for (const RoutesToLid& lid : routes) {
    std::set<Loads> next;
    for (const Loads& added : possible_loads(graph, lid)) {
      for (Loads sum : reachable) {
        std::ranges::transform(sum, added, sum.begin(), std::plus{});
        if (std::ranges::all_of(sum, [&](std::uint64_t own) { return own <= load; }))
          next.insert(std::move(sum));
      }
    }
    reachable = std::move(next);
  }
  return !reachable.empty();
}

}  // namespace weft::test
