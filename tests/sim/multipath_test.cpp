// The multipath bound against the exact linear program.

#include "sim/traffic/multipath.hpp"

#include <glpk.h>
#include <gtest/gtest.h>

#include "tests/sim/link_program.hpp"
#include "tests/sim/routed_fabric.hpp"

namespace weft::traffic {
namespace {

/// The most Gbit/s that the flows reach together over any paths, when all keep one pace, or else each sender.
double best_total_gbps(const Network& network, std::span<const Flow> flows, bool one_pace) {
  const SwitchGraph& graph = network.graph();
  const LinkProgram program(network);
  glp_prob* lp = program.get();

  struct Sender {
    int pace = 0;       // its column
    int first_row = 0;  // of those that conserve its traffic at each switch
  };
  std::map<EndpointId, Sender> senders;
  std::map<std::pair<int, int>, double> matrix;
  for (const Flow& flow : flows) {
    Sender& sender = senders[flow.source];
    const auto row_at = [&](SwitchId at) { return sender.first_row + raw(at); };
    if (sender.pace == 0) {
      sender = {one_pace && senders.size() > 1 ? 1 : program.add_column(),
                glp_add_rows(lp, graph.switch_count())};
      for (const SwitchId at : graph.switches()) glp_set_row_bnds(lp, row_at(at), GLP_FX, 0, 0);
      for (const ChannelId id : graph.channels().ids()) {
        const int column = program.add_column();
        matrix[{1 + raw(id), column}] = 1;
        matrix[{row_at(graph.channels()[id].from), column}] -= 1;
        matrix[{row_at(graph.channels()[id].to), column}] += 1;
      }
    }
    matrix[{1 + raw(network.link_from(flow.source)), sender.pace}] += flow.volume;
    matrix[{1 + raw(network.link_to(flow.destination)), sender.pace}] += flow.volume;
    matrix[{row_at(graph.endpoints()[flow.source].attached), sender.pace}] += flow.volume;
    matrix[{row_at(graph.endpoints()[flow.destination].attached), sender.pace}] -= flow.volume;
    glp_set_obj_coef(lp, sender.pace, glp_get_obj_coef(lp, sender.pace) + flow.volume);
  }
  std::vector<int> rows{0}, columns{0};
  std::vector<double> values{0};
  for (const auto& [place, value] : matrix) {
    rows.push_back(place.first);
    columns.push_back(place.second);
    values.push_back(value);
  }
  glp_load_matrix(lp, matrix.size(), rows.data(), columns.data(), values.data());
  return program.optimum();
}

/// The optimum over the bound, when all flows keep one pace. Neither bound may be below its optimum.
double tightness(const RoutedFabric& routed, std::string_view pattern) {
  std::vector<Flow> flows;
  routed.job(pattern).append_flows(routed.network, 0, flows);
  const PhaseRates bound = MultipathBound(routed.network).limit(flows);
  EXPECT_LE(best_total_gbps(routed.network, flows, false), bound.total_gbps + 1e-6) << pattern;
  const double share = best_total_gbps(routed.network, flows, true) / (flows.size() / bound.time);
  EXPECT_LE(share, 1 + 1e-6) << pattern;
  return share;
}

TEST(MultipathBound, IsNeverBelowTheOptimum) {
  for (const char* spec : {"mesh:dims=4x2,hosts=2", "random:switches=10,degree=3,hosts=2",
                           "fattree:radix=4,levels=3,fail_links=2", "torus:dims=7,hosts=3"}) {
    SCOPED_TRACE(spec);
    const RoutedFabric routed(spec, "sssp");
    for (const PatternKind& kind : pattern_kinds()) tightness(routed, kind.name);
  }
}

TEST(MultipathBound, IsTheOptimumForAllToAllOnToriAndTrees) {
  for (const char* spec : {"torus:dims=6x3,hosts=2", "fattree:radix=4,levels=3"})
    EXPECT_NEAR(tightness({spec, "sssp"}, "all-to-all"), 1, 1e-6) << spec;
}

}  // namespace
}  // namespace weft::traffic
