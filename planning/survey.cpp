#include "planning/survey.hpp"

#include <algorithm>

#include <boost/dynamic_bitset.hpp>

#include "support/disjoint_sets.hpp"
#include "support/error.hpp"

namespace weft::plan {
namespace {

std::map<NodeId, Rail> rails_of_leaves(const Blueprint& site,
                                       const IdVector<NodeId, std::optional<NodeId>>& leaf_of) {
  std::map<NodeId, std::map<Rail, unsigned>> counts;
  for (const Host& host : site.hosts) {
    for (unsigned i = 0; i < host.adapters.size(); ++i) {
      if (const auto leaf = leaf_of[host.adapters[i]])
        ++counts[*leaf][{i, static_cast<unsigned>(host.adapters.size())}];
    }
  }
  std::map<NodeId, Rail> rails;
  std::ptrdiff_t lead = 0;  // of the leaves with one rail over those with several
  for (const auto& [leaf, by_rail] : counts) {
    const auto most = *std::ranges::max_element(by_rail, {}, [](const auto& entry) { return entry.second; });
    unsigned all = 0;
    for (const auto& [rail, count] : by_rail) all += rail.of == most.first.of ? count : 0;
    const bool pure = 4 * most.second > 3 * all;  // a few may be miscabled
    if (pure) rails.emplace(leaf, most.first);
    if (most.first.of > 1) lead += pure ? 1 : -1;
  }
  return lead > 0 ? rails : std::map<NodeId, Rail>();
}

}  // namespace

std::vector<std::vector<NodeId>> joined_sets(const Blueprint& blueprint, const Links& links,
                                             const std::vector<NodeId>& switches) {
  IdVector<NodeId, bool> counts(blueprint.devices.size());
  for (const NodeId id : switches) counts[id] = true;
  DisjointSets joined(counts.size());
  for (const Link& link : links) {
    if (counts[link.ends[0].node] && counts[link.ends[1].node])
      joined.join(raw(link.ends[0].node), raw(link.ends[1].node));
  }
  std::map<std::uint32_t, std::vector<NodeId>> by_root;
  for (const NodeId id : switches) by_root[joined.find(raw(id))].push_back(id);
  std::vector<std::vector<NodeId>> sets;
  sets.reserve(by_root.size());
  for (auto& entry : by_root) sets.push_back(std::move(entry.second));
  return sets;
}

bool leaves_meet(const Blueprint& blueprint, const Links& links, const std::vector<NodeId>& leaves) {
  std::vector<std::pair<NodeId, NodeId>> upwards;
  const auto level_of = [&](NodeId id) { return blueprint.devices[id].level; };
  for (const Link& link : links) {
    if (level_of(link.ends[0].node) < level_of(link.ends[1].node))
      upwards.emplace_back(link.ends[0].node, link.ends[1].node);
  }
  std::ranges::sort(upwards, {}, [&](const auto& pair) { return level_of(pair.first); });
  IdVector<NodeId, boost::dynamic_bitset<>> reached(blueprint.devices.size());
  for (const NodeId id : reached.ids()) reached[id].resize(blueprint.is_switch(id) ? leaves.size() : 0);
  for (std::size_t i = 0; i < leaves.size(); ++i) reached[leaves[i]].set(i);
  for (const auto& [lower, upper] : upwards) reached[upper] |= reached[lower];
  std::ranges::reverse(upwards);
  for (const auto& [lower, upper] : upwards) reached[lower] |= reached[upper];
  return std::ranges::all_of(leaves, [&](NodeId leaf) { return reached[leaf].all(); });
}

Survey survey(const Blueprint& site, const std::string& name) {
  const Links& links = site.links[today];
  std::vector<NodeId> switches;
  for (const NodeId id : site.devices.ids()) {
    if (site.devices[id].level != no_level) switches.push_back(id);
  }
  if (switches.empty()) throw InputError(name, "no switch has a host, so there is nothing to expand");
  const std::vector<std::vector<NodeId>> parts = joined_sets(site, links, switches);
  IdVector<NodeId, std::size_t> part_of(site.devices.size());
  for (std::size_t i = 0; i < parts.size(); ++i) {
    for (const NodeId id : parts[i]) part_of[id] = i;
  }
  IdVector<NodeId, std::optional<NodeId>> leaf_of(site.devices.size());
  for (const Link& link : links) {
    if (!site.is_switch(link.ends[0].node) && site.devices[link.ends[1].node].level != no_level)
      leaf_of[link.ends[0].node] = link.ends[1].node;
  }

  // The planes are those of the host with most adapters, or else the largest part.
  std::vector<std::size_t> part_of_rail;
  for (const Host& host : site.hosts) {
    if (host.adapters.size() <= part_of_rail.size()) continue;
    std::vector<std::size_t> found;
    for (const NodeId id : host.adapters) {
      if (leaf_of[id]) found.push_back(part_of[*leaf_of[id]]);
    }
    if (found.size() > part_of_rail.size()) part_of_rail = found;
  }
  if (std::set(part_of_rail.begin(), part_of_rail.end()).size() < 2)
    part_of_rail.assign(1, std::ranges::max_element(parts, {}, &std::vector<NodeId>::size) - parts.begin());

  Survey found{.rail_of_leaf = rails_of_leaves(site, leaf_of)};
  std::map<std::size_t, std::size_t> plane_of_part;
  for (const std::size_t part : part_of_rail) {
    const auto [entry, fresh] = plane_of_part.emplace(part, found.planes.size());
    found.plane_of_rail.push_back(entry->second);
    if (!fresh) continue;
    Plane& plane = found.planes.emplace_back();
    for (const NodeId id : parts[part]) {
      plane.levels.resize(std::max<std::size_t>(plane.levels.size(), site.devices[id].level + 1));
      plane.levels[site.devices[id].level].push_back(id);
    }
    plane.is_tree = leaves_meet(site, links, plane.levels[0]);
  }
  return found;
}

}  // namespace weft::plan
