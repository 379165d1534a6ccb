// Two leaves of one pod must share a spine, and any two must share a switch above them. Otherwise their
// routes are longer than the others, and those that turn upward again can close a credit loop.
#include <algorithm>

#include <boost/dynamic_bitset.hpp>

#include "analysis/diagnosis/detectors.hpp"

namespace weft::diagnosis {
namespace {

using SwitchSet = boost::dynamic_bitset<>;
using Strangers = std::map<SwitchId, std::set<SwitchId>>;

/// Groups leaves by a set of switches, and notes the pairs whose sets do not meet.
template <class SetOf>
void note_strangers(const std::vector<SwitchId>& leaves, const SetOf& set_of, Strangers& strangers) {
  std::map<SwitchSet, std::vector<SwitchId>> alike;
  for (const SwitchId leaf : leaves) alike[set_of(leaf)].push_back(leaf);
  for (const auto& [set, members] : alike) {
    for (const auto& [other_set, others] : alike) {
      if (set.intersects(other_set)) continue;
      for (const SwitchId leaf : members) strangers[leaf].insert(others.begin(), others.end());
    }
  }
}

/// For each switch, those without uplinks that it reaches going up. They are numbered as they come.
IdVector<SwitchId, SwitchSet> tops_above(const Survey& survey) {
  const Levels& levels = survey.levels;
  std::vector<SwitchId> order;
  for (const SwitchId id : survey.graph.switches()) order.push_back(id);
  std::ranges::stable_sort(order, std::greater(), [&](SwitchId id) { return levels.tiers[id]; });
  IdVector<SwitchId, SwitchSet> tops(order.size(),
                                     SwitchSet(std::ranges::count_if(levels.up, &Bundles::empty)));
  std::size_t next = 0;
  for (const SwitchId id : order) {
    if (levels.up[raw(id)].empty()) tops[id].set(next++);
    for (const auto& bundle : levels.up[raw(id)]) tops[id] |= tops[SwitchId{bundle.first}];
  }
  return tops;
}

Strangers find_strangers(const Survey& survey) {
  std::map<std::uint32_t, std::vector<SwitchId>> pods;
  std::vector<SwitchId> leaves;
  for (const SwitchId id : survey.graph.switches()) {
    if (survey.levels.tiers[id] != 0 || survey.graph.hosts_at(id) == 0 || survey.levels.up[raw(id)].empty())
      continue;
    leaves.push_back(id);
    pods[survey.blocks.of_lower[raw(id)]].push_back(id);
  }
  Strangers strangers;
  const auto spines_of = [&](SwitchId leaf) {
    SwitchSet spines(survey.graph.switch_count());
    for (const auto& bundle : survey.levels.up[raw(leaf)]) spines.set(bundle.first);
    return spines;
  };
  for (const auto& [pod, members] : pods) note_strangers(members, spines_of, strangers);
  if (survey.levels.shape == Shape::Tree && survey.cases(Kind::Split).empty()) {
    const IdVector<SwitchId, SwitchSet> tops = tops_above(survey);
    note_strangers(
        leaves, [&](SwitchId leaf) { return tops[leaf]; }, strangers);
  }
  return strangers;
}

}  // namespace

void add_spineless_leaves(const Survey& survey, FreePorts& ports, Findings& findings) {
  Strangers strangers = find_strangers(survey);
  const std::multimap<NodeId, Cable> implied = implied_cables(findings);
  std::vector<SwitchId> order;
  for (const auto& entry : strangers) order.push_back(entry.first);
  std::ranges::stable_sort(order, std::greater(), [&](SwitchId id) { return strangers[id].size(); });
  for (const SwitchId leaf : order) {
    const std::set<SwitchId>& others = strangers[leaf];
    if (others.empty()) continue;
    const NodeId node = survey.graph.node_of(leaf);
    Finding finding{Kind::NoSharedSpine, "", {node}};
    for (const SwitchId other : others) {
      finding.nodes.push_back(survey.graph.node_of(other));
      strangers[other].erase(leaf);
    }
    for (auto [at, end] = implied.equal_range(node); at != end; ++at) {
      if (!survey.fabric.cable_at(at->second.a) && !survey.fabric.cable_at(at->second.b))
        finding.mend.added.push_back(at->second);
    }
    for (const auto& bundle : survey.levels.up[raw(*others.begin())]) {
      const auto cable = finding.mend.empty() ? ports.join(node, survey.graph.node_of(SwitchId{bundle.first}))
                                              : std::nullopt;
      if (cable) finding.mend.added.push_back(*cable);
    }
    finding.text = fmt::format(
        "{} shares no spine with {}{}, so their routes take a detour.{}", survey.name(leaf),
        survey.name(*others.begin()),
        others.size() == 1 ? "" : " or " + counted(others.size() - 1, "other leaf", "other leaves"),
        advice(survey, finding.mend));
    findings.push_back(std::move(finding));
  }
}

}  // namespace weft::diagnosis
