#include "analysis/verdict_figures.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace weft::analysis {
namespace {

constexpr bool worded = true;

}  // namespace

std::vector<Figure> balance_figures(const Balance& balance) {
  const double rate_load = balance.max_rate_load ? balance.max_rate_load->load : balance.max_load;
  return {
      {"hosts", balance.hosts, "Hosts whose routes are measured", "hosts", worded},
      {"host_pairs", balance.host_pairs, "Ordered host pairs", "host pairs", worded},
      {"unreachable", balance.unreachable, "Host pairs that the tables do not connect", "unreachable",
       worded},
      {"disconnected", balance.disconnected, "Unreachable pairs that no cables join", "disconnected", worded},
      {"stretch", balance.stretch, "Route lengths over shortest lengths", "stretch", worded},
      {"detours", balance.detours, "Routes longer than the shortest", "detours", worded},
      {"max_hops", balance.max_hops, "Hops between switches on the longest route", "most hops", worded},
      {"max_load", balance.max_load, "The most host-to-host routes on one channel", "max load", worded},
      {"max_load_bound", balance.bound.load, "No tables can get the max load below this", "lower bound",
       worded},
      {"max_load_gap", load_gap(balance), "The excess over that bound, as a share of it", "gap", worded},
      {"max_rate_load", rate_load, "The highest load for a link's rate", "max load by rate", worded},
      {"max_even_split_load", balance.max_even_split.load,
       "The max load if switches split evenly over their groups", "even-split load", worded},
      {"mean_load", balance.mean_load, "The mean routes on a channel", "mean load"},
      {"mean_shortest_load", balance.mean_shortest_load, "The same on shortest paths", "least mean load"},
      {"ebb", balance.ebb.mean, "Effective bisection bandwidth, from 0 to 1", "bisection bandwidth", worded},
      {"ebb_margin", balance.ebb.margin, "Half its 95% confidence interval", "margin", worded},
      {"bisections", balance.ebb.bisections, "The samples behind it", "bisections", worded}};
}

std::vector<Figure> safety_figures(const CheckedRouting& checked) {
  const Verdict& verdict = checked.verdict;
  const RouteCount unknown = checked.unknown_levels;
  std::vector<Figure> figures{
      {"unreachable_other", verdict.unreachable_other,
       "Unreachable pairs with a switch, aggregation node or router", "other unreachable pairs", worded},
      {"lossy_routes", verdict.lossy.all,
       "Routes that arrive by static ports, but not by every port of their groups", "lossy routes", worded},
      {"lossy_routes_hosts", verdict.lossy.between_hosts, "Those between hosts", "lossy routes of hosts",
       worded},
      {"grouped_entries", checked.groups.entries, "LFT entries for hosts that offer several ports",
       "entries with groups", worded},
      {"mean_group_ports", checked.groups.mean_ports, "The mean number of ports that those offer",
       "ports of a group", worded},
      {"most_groups", checked.groups.most_groups, "The most port groups on one switch", "most groups",
       worded},
      {"forwarding_loops", verdict.forwarding_loops, "Counted for each LID", "forwarding loops", worded},
      {"credit_loop_all", verdict.credit_loop_all, "Whether all routes have one", "credit loop", worded},
      {"credit_loop_hosts", verdict.credit_loop_hosts, "Whether host-to-host routes have one",
       "credit loop of hosts", worded},
      {"multicast_groups", verdict.multicast_groups, "Groups whose trees were judged", "multicast", worded},
      {"lanes", verdict.lanes, "VLs in use", "lanes", worded},
      {"lanes_all", verdict.lanes, "VLs that all routes use", "lanes of all routes", worded},
      {"lanes_hosts", verdict.lanes_hosts, "VLs that host-to-host routes use", "lanes of hosts", worded},
      {"starved_lanes", checked.starved_lanes.size(), "VLs in use that arbitration never serves",
       "starved lanes", worded},
      {"damaged_tables", checked.damaged.size(), "LFTs that are absent, cut off or contradictory",
       "damaged tables", worded},
      {"unknown_sls", unknown.all, "Routes that had no path record", "unknown SLs", worded},
      {"unknown_sls_hosts", unknown.between_hosts, "Those between hosts", "unknown SLs of hosts", worded}};
  constexpr ByLevelUse<const char*> traffic{"on own SLs", "for connections", "all on SL 0"};
  constexpr ByLevelUse<const char*> meanings{
      "each route on its own SL", "if a route may take the SL of its reverse", "if all routes take SL 0"};
  for (const SafeRoutes routes : {SafeRoutes::All, SafeRoutes::Hosts}) {
    const std::string_view among = routes == SafeRoutes::Hosts ? " among hosts" : "";
    for (const LevelUse use : level_uses) {
      figures.emplace_back(figure_name(use, routes), verdict.safe[use] >= routes,
                           fmt::format("No credit loop or forwarding loop{}, {}", among, meanings[use]),
                           fmt::format("deadlock-free{}, {}", among, traffic[use]), worded);
    }
  }
  if (const auto& change = checked.change_over) {
    const std::vector<Figure> more{
        {"changed_entries", change->changed_entries, "LFT entries that differ from those of `from`",
         "changed entries", worded},
        {"change_over_steps", change->steps, "The steps in which they change", "steps of the change-over",
         worded},
        {"change_over_safe", change->safe(), "No forwarding loop or credit loop can form in any step",
         "change-over safe", worded},
        {"repaired", checked.is_repair, "Whether Weft made the tables by a repair of those of `from`",
         "repaired", worded}};
    figures.insert(figures.end(), more.begin(), more.end());
  }
  return figures;
}

std::vector<Figure> verdict_figures(const CheckedRouting& checked) {
  std::vector<Figure> figures = balance_figures(checked.verdict);
  std::ranges::move(safety_figures(checked), std::back_inserter(figures));
  if (const auto& compute = checked.verdict.among_compute_nodes) {
    for (Figure& figure : balance_figures(*compute)) {
      figure.help = fmt::format("As {}, among the compute nodes alone", figure.name);
      figure.name.insert(0, "compute_");
      figure.label.insert(0, "compute nodes: ");
      figures.push_back(std::move(figure));
    }
  }
  return figures;
}

std::string balance_label(std::string_view name) {
  const std::vector<Figure> figures = balance_figures({});
  return figures.at(std::ranges::find(figures, name, &Figure::name) - figures.begin()).label;
}

double load_gap(const Balance& balance) {
  const auto bound = static_cast<double>(balance.bound.load);
  return bound == 0 ? 0 : (static_cast<double>(balance.max_load) - bound) / bound;
}

std::string gap_text(std::optional<double> gap) {
  if (!gap) return "unknown";
  if (*gap == 0) return "optimal";
  return *gap > 0 && *gap < 0.001 ? "<0.1%" : fmt::format("{:.1f}%", 100 * *gap);
}

std::string forwarding_words(ForwardingMode mode) {
  return fmt::format("{} forwarding{}", to_string(mode),
                     mode == ForwardingMode::Adaptive ? " as an ideal split" : "");
}

std::vector<NamedLoop> distinct_loops(const Verdict& verdict) {
  constexpr ByLevelUse<std::string_view> titles{"Credit loop", "Credit loop for connections",
                                                "Credit loop on SL 0"};
  std::vector<NamedLoop> loops;
  for (const LevelUse use : level_uses) {
    const std::vector<Dependency>& steps = verdict.credit_loops[use];
    const auto same = [&](const NamedLoop& loop) { return std::ranges::equal(loop.steps, steps); };
    if (!steps.empty() && std::ranges::none_of(loops, same)) loops.push_back({titles[use], steps});
  }
  return loops;
}

}  // namespace weft::analysis
