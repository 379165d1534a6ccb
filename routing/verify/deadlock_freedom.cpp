#include "routing/verify/deadlock_freedom.hpp"

#include <optional>

#include <fmt/core.h>

namespace weft {
namespace {

/// What these routes need to be safe. It is empty if they need nothing, and absent if nothing helps.
std::optional<std::string_view> condition(const DeadlockFreedom& freedom, SafeRoutes routes) {
  const bool level0 = freedom.level0 >= routes;
  if (freedom.connections >= routes) return level0 ? "" : "with path records";
  if (freedom.own >= routes) return level0 ? "on own SLs or SL 0" : "on own SLs";
  return level0 ? std::optional("on SL 0") : std::nullopt;
}

}  // namespace

std::string figure_name(LevelUse use, SafeRoutes routes) {
  constexpr ByLevelUse<std::string_view> endings{"", "_connections", "_level0"};
  return fmt::format("deadlock_free{}{}", routes == SafeRoutes::Hosts ? "_hosts" : "", endings[use]);
}

std::string to_string(const DeadlockFreedom& freedom) {
  const auto all = condition(freedom, SafeRoutes::All);
  const auto hosts = condition(freedom, SafeRoutes::Hosts);
  if (!hosts) return "NO";
  if (!all) return hosts->empty() ? "hosts only" : fmt::format("hosts only, {}", *hosts);
  if (all->empty()) return "yes";
  if (all == hosts) return fmt::format("only {}", *all);
  return fmt::format("{}; hosts {}", *all, hosts->empty() ? "always" : *hosts);
}

DeadlockFreedom all_or_none(const ByLevelUse<bool>& safe) {
  DeadlockFreedom freedom;
  for (const LevelUse use : level_uses) freedom[use] = safe[use] ? SafeRoutes::All : SafeRoutes::None;
  return freedom;
}

}  // namespace weft
