// The families whose switches come from a generator: dragonfly+, HyperX and tori. Hosts are spread evenly
// over the switches in order, and a phase buys the switches up to that of its last host.
#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "planning/families.hpp"
#include "support/divide_up.hpp"
#include "support/registry.hpp"
#include "topologies/generator.hpp"

namespace weft::plan {
namespace {

/// The ports that the hosts take.
std::size_t host_ports(const Brief& brief) {
  std::size_t halves = 0;
  for (const Phase& phase : brief.phases) {
    for (std::size_t group = 0; group < brief.groups.size(); ++group)
      halves += std::size_t{phase.hosts[group]} * brief.groups[group].adapters_per_host *
                (brief.attachments[group].half ? 1 : 2);
  }
  return divide_up(halves, 2);
}

/// Where each adapter's share of `host_ports` starts, as a leaf's number.
std::vector<std::size_t> spread_adapters(const Brief& brief, std::size_t leaves) {
  std::vector<std::size_t> leaf_of;
  const std::size_t ports = host_ports(brief);
  std::size_t halves = 0;
  for (const Phase& phase : brief.phases) {
    for (std::size_t group = 0; group < brief.groups.size(); ++group) {
      for (std::size_t i = 0; i < std::size_t{phase.hosts[group]} * brief.groups[group].adapters_per_host;
           ++i) {
        leaf_of.push_back(halves / 2 * leaves / ports);
        halves += brief.attachments[group].half ? 1 : 2;
      }
    }
  }
  return leaf_of;
}

/// Racks the hosts as if each ring were folded flat, 0, n-1, 1, n-2 and so on, so that no cable spans a ring.
void fold_rings(Blueprint& blueprint, const std::vector<unsigned>& sides) {
  IdVector<NodeId, std::size_t> position(blueprint.devices.size());
  for (const Link& link : blueprint.links.back()) {
    if (blueprint.is_switch(link.ends[0].node)) continue;
    std::size_t& index = position[link.ends[0].node];
    for (std::size_t d = 0; d < sides.size(); ++d) {
      const auto at = static_cast<unsigned>(blueprint.draft.nodes[link.ends[1].node].coordinates[d]);
      index = index * sides[d] + (2 * at < sides[d] ? 2 * at : 2 * (sides[d] - at) - 1);
    }
  }
  std::ranges::stable_sort(blueprint.hosts, {}, [&](const Host& host) { return position[host.adapters[0]]; });
}

Blueprint build_generated(const Brief& brief, const std::string& generator, const std::string& settings) {
  Blueprint blueprint = brief.start();
  const FabricDraft made = find_registered(generators::generators(), generator, "generator")
                               .generate({generator, settings + ",hosts=0"});
  blueprint.draft.family = made.family;
  std::vector<NodeId> leaves;
  for (const Node& node : made.nodes) {
    const bool is_leaf = node.description.find("spine") == std::string::npos;
    const NodeId id = blueprint.add_named_switch(node.description, *brief.leaf, is_leaf ? 0 : 1,
                                                 brief.phases.size(), is_leaf && brief.splits());
    blueprint.draft.nodes[id].coordinates = node.coordinates;
    if (is_leaf) leaves.push_back(id);
  }
  const std::vector<std::size_t> leaf_of = spread_adapters(brief, leaves.size());
  for (unsigned phase = brief.phases.size() - 1; phase > 0; --phase) {
    for (std::size_t i = 0; i <= leaf_of[brief.needs->adapters(phase) - 1]; ++i)
      blueprint.devices[leaves[i]].phase = phase;
  }
  Links all;
  for (const Cable& cable : made.cables) {
    const bool upwards = blueprint.devices[cable.a.node].level <= blueprint.devices[cable.b.node].level;
    all.push_back(upwards ? blueprint.trunk(cable.a.node, cable.b.node)
                          : blueprint.trunk(cable.b.node, cable.a.node));
    const Device& lower = blueprint.devices[all.back().ends[0].node];
    Device& upper = blueprint.devices[all.back().ends[1].node];
    if (lower.level < upper.level) upper.phase = std::min(upper.phase, lower.phase);
  }
  std::vector<Links> trunks(brief.phases.size());
  for (const Link& link : all) {
    const unsigned first =
        std::max(blueprint.devices[link.ends[0].node].phase, blueprint.devices[link.ends[1].node].phase);
    for (unsigned phase = first; phase <= trunks.size(); ++phase) trunks[phase - 1].push_back(link);
  }
  brief.finish(blueprint, std::move(trunks), [&](std::size_t adapter) { return leaves[leaf_of[adapter]]; });
  return blueprint;
}

/// Sides that differ by at most one and hold at least `switches`.
std::vector<unsigned> even_sides(std::size_t switches, unsigned dimensions) {
  std::vector<unsigned> sides(dimensions, 1);
  for (unsigned next = 0; std::reduce(sides.begin(), sides.end(), 1UL, std::multiplies{}) < switches; ++next)
    ++sides[next % dimensions];
  return sides;
}

/// All ports that hosts leave go to parallel cables. A HyperX takes the fewest dimensions that fit.
std::vector<Candidate> grids(const Brief& brief, const std::string& family) {
  const bool is_torus = family != "hyperx";
  const bool folded = family == "folded-torus";
  const std::size_t ports = host_ports(brief);
  std::vector<Candidate> found;
  std::set<std::string> seen;
  for (const double host_share : {0.25, 1.0 / 3, 0.5, 2.0 / 3}) {
    const auto most_hosts = static_cast<unsigned>(brief.leaf->ports * host_share);
    for (unsigned dimensions = is_torus ? 2 : 1; dimensions <= 3; ++dimensions) {
      const std::vector<unsigned> sides = even_sides(divide_up(ports, most_hosts), dimensions);
      const std::size_t switches = std::reduce(sides.begin(), sides.end(), 1UL, std::multiplies{});
      if (sides.back() < (is_torus ? 3 : 2) || !brief.is_addressable(switches)) continue;
      const unsigned neighbours =
          is_torus ? 2 * dimensions : std::reduce(sides.begin(), sides.end()) - dimensions;
      const std::size_t cables = (brief.leaf->ports - divide_up(ports, switches)) / neighbours;
      if (cables == 0) continue;
      const std::string settings = fmt::format("dims={},cables={}", fmt::join(sides, "x"), cables);
      const auto build = [=] {
        Blueprint blueprint = build_generated(brief, is_torus ? "torus" : "hyperx", settings);
        if (folded) fold_rings(blueprint, sides);
        return blueprint;
      };
      if (seen.insert(settings).second) {
        found.push_back(
            {family, fmt::format("{}, {}-fold links", fmt::join(sides, "x"), cables), brief.leaf->name, build,
             is_torus ? fmt::format("{} {} {}", brief.catalogue->file, brief.leaf->name, settings) : ""});
      }
      if (!is_torus) break;
    }
  }
  return found;
}

}  // namespace

std::vector<Candidate> dragonflies(const Brief& brief) {
  const unsigned radix = brief.leaf->ports;
  std::vector<Candidate> found;
  for (const unsigned taper : {1U, 2U, 3U}) {
    const unsigned spines = radix / (1 + taper);
    const std::size_t all_leaves = divide_up(host_ports(brief), radix - spines);
    std::size_t groups_before = 1;
    for (const unsigned global_taper : {3U, 2U, 1U}) {
      const std::size_t groups = divide_up(all_leaves, radix * global_taper / (1 + global_taper));
      const std::size_t leaves = divide_up(all_leaves, groups);
      const std::size_t global = std::min(leaves, radix - leaves);
      if (std::exchange(groups_before, groups) == groups || groups > spines * global + 1 ||
          !brief.is_addressable(groups * (leaves + spines))) {
        continue;
      }
      const std::string settings =
          fmt::format("groups={},leaves={},spines={},global={}", groups, leaves, spines, global);
      found.push_back({"dragonfly+",
                       fmt::format("{} groups of {}+{}, {} global", groups, leaves, spines, global),
                       brief.leaf->name, [=] { return build_generated(brief, "dragonfly+", settings); }});
    }
  }
  return found;
}

std::vector<Candidate> hyperxes(const Brief& brief) { return grids(brief, "hyperx"); }
std::vector<Candidate> tori(const Brief& brief) { return grids(brief, "torus"); }
std::vector<Candidate> folded_tori(const Brief& brief) { return grids(brief, "folded-torus"); }

}  // namespace weft::plan
