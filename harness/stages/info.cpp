// The "info" stage: what the fabric holds.

#include <algorithm>

#include <fmt/format.h>

#include "harness/stage.hpp"

namespace weft {
namespace {

StepResult count_parts(const StepContext& context) {
  const SwitchGraph& graph = context.truth.graph();
  const std::size_t cables = graph.channels().size() / 2;
  const auto aggregation_nodes =
      std::ranges::count(context.truth.nodes(), NodeKind::Aggregation, &Node::kind);
  return {{{"switches", graph.switch_count()},
           {"hosts", graph.host_count()},
           {"aggregation_nodes", aggregation_nodes},
           {"switch_cables", cables}},
          fmt::format("{} switches, {} hosts, {} switch cables", fmt::group_digits(graph.switch_count()),
                      fmt::group_digits(graph.host_count()), fmt::group_digits(cables))};
}

}  // namespace

std::vector<Step> plan_info(const StageSettings& settings) {
  settings.allow_keys({});
  return {{"info", {"switches", "hosts", "aggregation_nodes", "switch_cables"}, {}, count_parts}};
}

}  // namespace weft
