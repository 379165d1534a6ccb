// The "info" stage: what the fabric holds.

#include <fmt/format.h>

#include "harness/stage.hpp"
#include "topologies/graph/summary.hpp"

namespace weft::harness {
namespace {

std::vector<Figure> figures_of(const graphs::FabricCounts& counts) {
  return {{"switches", counts.switches, "Switches"},
          {"hosts", counts.hosts, "Cabled adapter ports, other than aggregation nodes"},
          {"aggregation_nodes", counts.aggregation_nodes, "Aggregation nodes"},
          {"switch_cables", counts.switch_cables, "Cables with a switch at both ends"}};
}

StepResult count_parts(const StepContext& context) {
  const graphs::FabricCounts counts = graphs::count_contents(context.truth);
  if (context.truth.nodes().empty()) {
    return {figures_of(counts),
            fmt::format("only Ethernet: {} switches, {} hosts, {} links",
                        fmt::group_digits(counts.ethernet_switches), fmt::group_digits(counts.ethernet_hosts),
                        fmt::group_digits(counts.ethernet_links))};
  }
  return {figures_of(counts),
          fmt::format("{} switches, {} hosts, {} switch cables", fmt::group_digits(counts.switches),
                      fmt::group_digits(counts.hosts), fmt::group_digits(counts.switch_cables))};
}

class Info : public Stage {
  std::vector<Figure> figures() const override { return figures_of({}); }
  std::vector<Step> plan(const JsonValue& /*entry*/) const override {
    return {{"info", figures(), {}, count_parts}};
  }
};

}  // namespace

std::unique_ptr<Stage> info_stage() { return std::make_unique<Info>(); }

}  // namespace weft::harness
