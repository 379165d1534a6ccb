#pragma once

#include "analysis/load_gap.hpp"
#include "routing/verify/verify.hpp"

namespace weft::analysis {

/// Calls `visit(name, value)` for each number and truth value of a verdict, as JSON and scenarios name them.
template <class Visit>
void for_each_figure(const Verdict& verdict, const Visit& visit) {
  visit("host_pairs", verdict.host_pairs);
  visit("unreachable", verdict.unreachable);
  visit("unreachable_other", verdict.unreachable_other);
  visit("disconnected", verdict.disconnected);
  visit("forwarding_loops", verdict.forwarding_loops);
  visit("detours", verdict.detours);
  visit("stretch", verdict.stretch);
  visit("max_hops", verdict.max_hops);
  visit("lanes", verdict.lanes);
  visit("lanes_all", verdict.lanes);
  visit("lanes_hosts", verdict.lanes_hosts);
  for (const SafeRoutes routes : {SafeRoutes::All, SafeRoutes::Hosts}) {
    for (const LevelUse use : level_uses)
      visit(figure_name(use, routes).c_str(), verdict.safe[use] >= routes);
  }
  visit("multicast_groups", verdict.multicast_groups);
  visit("credit_loop_all", verdict.credit_loop_all);
  visit("credit_loop_hosts", verdict.credit_loop_hosts);
  visit("max_load", verdict.max_load);
  visit("max_load_bound", verdict.bound.load);
  visit("max_load_gap", load_gap(verdict));
  visit("mean_load", verdict.mean_load);
  visit("mean_shortest_load", verdict.mean_shortest_load);
  visit("max_rate_load", verdict.max_rate_load ? verdict.max_rate_load->load : verdict.max_load);
  visit("ebb", verdict.ebb.mean);
  visit("ebb_margin", verdict.ebb.margin);
  visit("bisections", verdict.ebb.bisections);
  if (!verdict.among_compute_nodes) return;
  const Balance& compute = *verdict.among_compute_nodes;
  visit("compute_hosts", compute.hosts);
  visit("compute_unreachable", compute.unreachable);
  visit("compute_stretch", compute.stretch);
  visit("compute_max_load", compute.max_load);
  visit("compute_max_load_bound", compute.bound.load);
  visit("compute_max_load_gap", load_gap(compute));
  visit("compute_ebb", compute.ebb.mean);
  visit("compute_ebb_margin", compute.ebb.margin);
}

}  // namespace weft::analysis
