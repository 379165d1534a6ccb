#include "routing/repair/survey.hpp"

#include <algorithm>

#include "support/parallel.hpp"

namespace weft::repairing {
namespace {

struct Surveyor {
  Surveyor(std::size_t channels, std::size_t offsets)
      : routes(offsets, ChannelPrices::Counts(channels)), is_used(channels) {}

  std::vector<ChannelPrices::Counts> routes;
  IdVector<ChannelId, std::uint8_t> is_used;
  bool lost_cables = false;
  RouteRow row;
};

}  // namespace

Survey survey(const Site& site, const ForwardingTables& tables, Dependencies& dependencies) {
  Survey found{.is_broken = std::vector<std::uint8_t>(site.targets.size()),
               .is_idle = IdVector<ChannelId, bool>(site.graph.channels().size(), true)};
  const std::size_t channels = found.is_idle.size();
  std::size_t offsets = 1;
  for (const Target& target : site.targets) offsets = std::max<std::size_t>(offsets, target.offset + 1);
  PerWorker<Surveyor> surveyors;
  run_tasks(site.targets.size(), [&](std::size_t i, std::size_t worker) {
    Surveyor& own = surveyors.get(worker, channels, offsets);
    const Target& target = site.targets[i];
    const std::span<const PortNumber> ports = tables.toward(target.lid);
    own.row.read(site.turns, target, ports);
    dependencies.for_each_wait(target, own.row, [&](Wait wait) { dependencies.at_end.record(wait); });
    for (const SwitchId at : site.graph.switches()) {
      if (const ChannelId out = own.row.exits[at]; out != no_channel) {
        own.routes[target.offset][out] += own.row.routes[at];
        own.is_used[out] = 1;
      }
      if (own.row.arrives(at) || (site.part[at] != site.part[target.root] && ports[raw(at)] == no_route))
        continue;
      found.is_broken[i] = 1;
      own.lost_cables |= own.row.arrives(target.root);
    }
  });
  found.routes.assign(offsets, ChannelPrices::Counts(channels));
  surveyors.for_each([&](const Surveyor& own) {
    found.lost_cables |= own.lost_cables;
    for (const ChannelId id : found.is_idle.ids()) {
      for (std::size_t offset = 0; offset < offsets; ++offset)
        found.routes[offset][id] += own.routes[offset][id];
      if (own.is_used[id] != 0) found.is_idle[id] = found.is_idle[site.turns.reverse(id)] = false;
    }
  });
  return found;
}

}  // namespace weft::repairing
