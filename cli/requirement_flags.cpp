#include "cli/requirement_flags.hpp"

#include "cli/routing_flags.hpp"
#include "planning/blueprint.hpp"
#include "support/registry.hpp"

namespace weft::cli {

void RequirementFlags::declare(const Command& command) {
  command.option("--catalogue", catalogue, "Switches, cables and adapters with their prices, in JSON or CSV")
      .value_name("FILE");
  command.option("--hosts", hosts, "Computers to connect").range(1, max_unicast_lid);
  command.option("--adapters", adapters, "Adapters in each host; 1 by default")
      .range(1, plan::max_adapters_per_host);
  command.option("--growth", growth, "Leave room for this many per cent more hosts")
      .value_name("PERCENT")
      .range(0, 1000);
  command.option("--families", families, "All by default: " + registered_names(plan::families()))
      .comma_separated()
      .value_name("FAMILY");
  command.option("--switches", switches, "The catalogue's switches to try; all by default")
      .comma_separated()
      .value_name("NAME");
  command.option("--max-cost", limits.max_cost, "The budget").value_name("NUMBER").range(0, 1e15);
  command.option("--max-watts", limits.max_watts, "The most power that the network may draw")
      .value_name("NUMBER")
      .range(0, 1e15);
  command.option("--min-gbps", limits.min_gbps, "The least bisection bandwidth for each adapter")
      .value_name("NUMBER")
      .range(0, 1e6);
  command
      .option("--min-gbps-after-failures", limits.min_gbps_after_failures,
              "The least bisection bandwidth for each adapter after failures")
      .value_name("NUMBER")
      .range(0, 1e6);
  command
      .option("--max-taper", limits.max_taper,
              "The most host bandwidth a switch may have for each unit of the rest")
      .value_name("NUMBER")
      .range(0, max_ports);
  command
      .option("--min-shift-gbps", limits.min_shift_gbps,
              "The least bandwidth for each adapter in the worst shift")
      .value_name("NUMBER")
      .range(0, 1e6);
  const plan::Requirements usual;
  add_engine_flag(command, engine).shown_default(usual.engine);
  command.option("--lanes", lanes, "The most virtual lanes that the engine may use")
      .range(1, max_lanes)
      .shown_default(std::to_string(usual.lanes));
  command
      .option("--seeds", seeds, "Draws of failures for each design; by default 3, or 1 past 8,192 adapters")
      .range(1, 1000);
  command.option("--seed", seed, "Seed of the random choices").shown_default(std::to_string(usual.seed));
  command.option("--bisections", bisections, "Random bisections to measure bandwidth over, in each run")
      .range(1, max_bisections)
      .shown_default(std::to_string(usual.bisections));
}

plan::Requirements RequirementFlags::applied_to(plan::Requirements needs) const {
  const auto take = [](const auto& given, auto& setting) {
    if (given) setting = *given;
  };
  take(hosts, needs.hosts);
  take(adapters, needs.adapters_per_host);
  take(growth, needs.growth_percent);
  take(lanes, needs.lanes);
  take(seeds, needs.seeds);
  take(seed, needs.seed);
  take(bisections, needs.bisections);
  take(limits.max_cost, needs.constraints.max_cost);
  take(limits.max_watts, needs.constraints.max_watts);
  take(limits.min_gbps, needs.constraints.min_gbps);
  take(limits.min_gbps_after_failures, needs.constraints.min_gbps_after_failures);
  take(limits.min_shift_gbps, needs.constraints.min_shift_gbps);
  take(limits.max_taper, needs.constraints.max_taper);
  if (!catalogue.empty()) needs.catalogue = catalogue;
  if (!engine.empty()) needs.engine = engine;
  if (!families.empty()) needs.families = families;
  if (!switches.empty()) needs.switches = switches;
  return needs;
}

}  // namespace weft::cli
