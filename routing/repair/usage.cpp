#include "routing/repair/usage.hpp"

#include <algorithm>
#include <atomic>

#include "support/parallel.hpp"

namespace weft::repairing {
namespace {

/// Calls `visit(target, wait)` from many threads, but for each target from one.
template <class Visit>
void for_each_wait_of(const Site& site, const ForwardingTables& tables, const Dependencies& dependencies,
                      const Visit& visit) {
  PerWorker<RouteRow> rows;
  run_tasks(site.targets.size(), [&](std::size_t i, std::size_t worker) {
    RouteRow& row = rows.get(worker);
    row.read(site.turns, site.targets[i], tables.toward(site.targets[i].lid));
    dependencies.for_each_wait(site.targets[i], row, [&](Wait wait) { visit(i, wait); });
  });
}

}  // namespace

std::vector<Usage> count_usage(const Site& site, const ForwardingTables& tables,
                               const Dependencies& dependencies) {
  const std::size_t lanes = dependencies.at_end.lanes();
  const auto index = [&](Turn turn, unsigned held, unsigned next) {
    return (raw(site.turns.id(turn)) * lanes + held) * lanes + next;
  };
  std::vector<std::uint32_t> counts(site.turns.count() * lanes * lanes);
  for_each_wait_of(site, tables, dependencies, [&](std::size_t /*target*/, Wait wait) {
    for (unsigned held = wait.held; held != 0; held &= held - 1)
      ++std::atomic_ref(counts[index(wait.turn, std::countr_zero(held), wait.next)]);
  });
  std::vector<Usage> usage;
  for (const ChannelId out : site.graph.channels().ids()) {
    for (const ChannelId back : site.turns.leaving(site.turns.from(out))) {
      const Turn turn{site.turns.reverse(back), out};
      for (unsigned pair = 0; pair < lanes * lanes; ++pair) {
        const unsigned held = pair / lanes, next = pair % lanes;
        if (const std::uint32_t lids = counts[index(turn, held, next)]; lids > 0)
          usage.push_back({{turn, static_cast<LaneSet>(1U << held), next}, lids});
      }
    }
  }
  std::ranges::stable_sort(usage, std::greater{}, &Usage::lids);
  return usage;
}

std::vector<std::vector<SwitchId>> find_evicted(const Site& site, const ForwardingTables& tables,
                                                const Dependencies& dependencies) {
  std::vector<std::vector<SwitchId>> evicted(site.targets.size());
  for_each_wait_of(site, tables, dependencies, [&](std::size_t target, Wait wait) {
    if (!dependencies.at_end.has(wait)) evicted[target].push_back(site.turns.from(wait.turn.in));
  });
  return evicted;
}

}  // namespace weft::repairing
