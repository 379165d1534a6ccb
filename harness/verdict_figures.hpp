#pragma once

#include "routing/verify/verify.hpp"

namespace weft {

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
  visit("mean_load", verdict.mean_load);
  visit("mean_shortest_load", verdict.mean_shortest_load);
  visit("max_rate_load", verdict.max_rate_load ? verdict.max_rate_load->load : verdict.max_load);
  visit("ebb", verdict.ebb.mean);
  visit("ebb_margin", verdict.ebb.margin);
  visit("bisections", verdict.ebb.bisections);
}

}  // namespace weft
