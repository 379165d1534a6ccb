#include "planning/structure.hpp"

#include <algorithm>
#include <cmath>

namespace weft::plan {
namespace {

/// A leaf's bandwidth onward is all that leads to other switches. Higher up only the uplinks count, and each
/// switch is charged with a share of the hosts below, in proportion to the links from there.
std::optional<double> taper_of(const Blueprint& blueprint, const Links& links) {
  IdVector<NodeId, double> below(blueprint.devices.size());
  IdVector<NodeId, double> onward(below.size());
  std::vector<const Link*> upwards;
  const auto level_of = [&](PortRef end) { return blueprint.devices[end.node].level; };
  for (const Link& link : links) {
    const auto& [a, b] = link.ends;
    const double gbps = data_rate_gbps(link.rate);
    if (blueprint.draft.nodes[a.node].kind == NodeKind::Adapter) below[b.node] += gbps;
    if (!blueprint.is_switch(a.node) || a.node == b.node) continue;
    if (level_of(a) < level_of(b)) upwards.push_back(&link);
    if (level_of(a) < level_of(b) || level_of(a) == 0) onward[a.node] += gbps;
    if (level_of(b) == 0) onward[b.node] += gbps;
  }
  std::ranges::stable_sort(upwards, {}, [&](const Link* link) { return level_of(link->ends[0]); });
  for (const Link* link : upwards) {
    const NodeId lower = link->ends[0].node;
    below[link->ends[1].node] += below[lower] * data_rate_gbps(link->rate) / onward[lower];
  }
  std::optional<double> highest;
  constexpr double digits = 1e9;  // the shares add up only nearly
  for (const NodeId id : below.ids()) {
    if (below[id] > 0 && onward[id] > 0)
      highest = std::max(highest.value_or(0), std::round(digits * below[id] / onward[id]) / digits);
  }
  return highest;
}

}  // namespace

Structure structure_of(const Blueprint& blueprint, unsigned phase) {
  const Links& links = blueprint.links[phase];
  Structure found{.taper = taper_of(blueprint, links)};
  IdVector<NodeId, unsigned> numbers_used(blueprint.devices.size());
  for (const Link& link : links) {
    for (const PortRef end : link.ends) {
      const Faceplate& faceplate = blueprint.devices[end.node].faceplate;
      found.adapters += blueprint.draft.nodes[end.node].kind == NodeKind::Adapter ? 1 : 0;
      if (raw(end.port) <= faceplate.numbers())
        numbers_used[end.node] += blueprint.takes_half(end.node, link.rate) ? 1 : faceplate.split;
    }
    const auto& [a, b] = link.ends;
    if (!blueprint.is_switch(a.node) || !blueprint.is_switch(b.node)) continue;
    ++found.switch_cables;
    found.leaf_cables +=
        std::min(blueprint.devices[a.node].level, blueprint.devices[b.node].level) == 0 ? 1 : 0;
  }
  for (const NodeId id : blueprint.devices.ids()) {
    const Device& device = blueprint.devices[id];
    if (!blueprint.is_switch(id) || device.phase > phase) continue;
    ++found.switches;
    const unsigned free = device.faceplate.numbers() - std::min(device.faceplate.numbers(), numbers_used[id]);
    found.free_ports += free / device.faceplate.split;
    found.free_leaf_seats += device.level == 0 ? free : 0;
    if (device.level == no_level) continue;
    found.switches_by_level.resize(std::max<std::size_t>(found.switches_by_level.size(), device.level + 1));
    ++found.switches_by_level[device.level];
  }
  found.hosts = std::ranges::count_if(
      blueprint.hosts, [&](const Host& host) { return blueprint.devices[host.adapters[0]].phase <= phase; });
  return found;
}

}  // namespace weft::plan
