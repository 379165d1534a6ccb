#include "routing/repair/rerouting.hpp"

#include "routing/repair/carry_over.hpp"

namespace weft {

Rerouting reroute(const RoutedFabric& earlier, const Fabric& fabric, const Engine& engine,
                  const EngineOptions& options) {
  const bool is_same_subnet = keeps_lids(earlier.fabric, fabric);
  Routing before = is_same_subnet ? carry_over(earlier.fabric, earlier.routing, fabric)
                                  : Routing{ForwardingTables(fabric)};
  std::optional<Repair> repaired;
  if (is_same_subnet) {
    const std::optional<Routing> origin =
        carry_origin(earlier.fabric, earlier.routing, earlier.displaced, fabric);
    repaired = try_repair(fabric, before, {options.ignore_rates, origin ? &*origin : nullptr});
  }
  const bool keeps_promise = repaired &&
                             (repaired->stays_deadlock_free || !engine.promises_deadlock_freedom) &&
                             (repaired->stays_safe_for_connections || !engine.promises_connections);
  return {keeps_promise ? std::move(*repaired) : replace(fabric, before, engine, options), std::move(before)};
}

std::string describe(const Repair& repair) {
  const unsigned steps = step_count(repair.change_over);
  const std::string_view safety = repair.stays_deadlock_free ? "no loop can form"
                                  : repair.afresh
                                      ? "there is no safe order, so credit loops can form meanwhile"
                                      : "the tables can have credit loops, as they could before";
  return fmt::format("{} entries change in {} step{}; {}", repair.change_over.size(), steps,
                     steps == 1 ? "" : "s", safety);
}

}  // namespace weft
