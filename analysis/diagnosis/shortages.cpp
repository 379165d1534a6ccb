// Outside trees, a cable is implied between two switches that are short of cables if it would lie in as many
// triangles and squares as the fabric's other cables do, and neither switch has another such partner.
#include <algorithm>

#include "analysis/diagnosis/deviations.hpp"

namespace weft::diagnosis {
namespace {

constexpr std::size_t cables_sampled = 500;
/// A smaller mesh has too few inner switches for its edge to count as short.
constexpr std::size_t shortest_mesh_edge = 50;
/// Pairs grow with the square, and past this many, too few have only one partner.
constexpr std::size_t most_paired_switches = 300;

/// The paths of two and of three cables between two switches.
using Surroundings = std::pair<unsigned, unsigned>;

class PathCounts {
 public:
  PathCounts(const std::vector<Bundles>& neighbours, std::uint32_t from)
      : neighbours_(neighbours), from_(from) {
    for (const auto& first : neighbours[from]) {
      for (const auto& second : neighbours[first.first]) two_hops_[second.first] += second.first != from;
    }
  }

  Surroundings to(std::uint32_t end) {
    Surroundings paths(two_hops_[end], 0);
    const unsigned through_end = neighbours_[from_].contains(end) ? 1 : 0;
    for (const auto& last : neighbours_[end]) {
      if (last.first != from_) paths.second += two_hops_[last.first] - through_end;
    }
    return paths;
  }

 private:
  const std::vector<Bundles>& neighbours_;
  std::uint32_t from_;
  Bundles two_hops_;
};

struct UsualCable {
  Surroundings paths;
  std::size_t count = 0;  // in the sample
  unsigned widest = 0;    // bundle
};

/// The surroundings that a twentieth of the cables have, the commonest first. One path may be chance.
std::vector<UsualCable> usual_cables(const Survey& survey) {
  const auto& channels = survey.graph.channels();
  const std::size_t samples = std::min(cables_sampled, channels.size());
  std::map<Surroundings, UsualCable> kinds;
  for (std::size_t i = 0; i < samples; ++i) {
    const Channel& channel = channels[static_cast<ChannelId>(i * channels.size() / samples)];
    if (channel.from == channel.to) continue;
    const Surroundings paths = PathCounts(survey.levels.neighbours, raw(channel.from)).to(raw(channel.to));
    UsualCable& kind = kinds[paths];
    kind = {paths, kind.count + 1,
            std::max(kind.widest, survey.levels.neighbours[raw(channel.from)].at(raw(channel.to)))};
  }
  std::vector<UsualCable> usual;
  for (const auto& [paths, kind] : kinds) {
    if (20 * kind.count >= samples && paths.first + paths.second > 1) usual.push_back(kind);
  }
  std::ranges::stable_sort(usual, std::greater(), &UsualCable::count);
  return usual;
}

using Partners = std::map<std::uint32_t, std::set<std::uint32_t>>;

Partners likely_partners(const Survey& survey, const Bundles& lacking, const UsualCable& usual) {
  Partners partners;
  for (const auto& [from, count] : lacking) {
    const Bundles& present = survey.levels.neighbours[from];
    PathCounts paths(survey.levels.neighbours, from);
    for (const auto& [to, theirs] : lacking) {
      if (to != from && paths.to(to) == usual.paths &&
          (!present.contains(to) || present.at(to) < usual.widest))
        partners[from].insert(to);
    }
  }
  return partners;
}

/// In a tree, a switch with all of its uplinks merely has fewer switches below it.
std::set<NodeId> with_usual_uplinks(const Survey& survey, const std::map<NodeId, unsigned>& holes_above) {
  std::map<unsigned, std::vector<unsigned>> by_tier;
  const auto uplinks = [&](SwitchId id) {
    const auto holes = holes_above.find(survey.graph.node_of(id));
    return cable_count(survey.levels.up[raw(id)]) + (holes == holes_above.end() ? 0 : holes->second);
  };
  for (const SwitchId id : survey.graph.switches()) by_tier[survey.levels.tiers[id]].push_back(uplinks(id));
  for (auto& [tier, counts] : by_tier) std::ranges::sort(counts);
  std::set<NodeId> found;
  for (const SwitchId id : survey.graph.switches()) {
    const std::vector<unsigned>& counts = by_tier[survey.levels.tiers[id]];
    if (uplinks(id) >= counts[counts.size() / 2]) found.insert(survey.graph.node_of(id));
  }
  return found;
}

/// The switches along the edge of a mesh are short of cables side by side, and all have two such neighbours.
std::set<NodeId> along_an_edge(const Survey& survey) {
  std::set<std::uint32_t> edge;
  for (const graphs::AnomalyCase& one : survey.cases(Kind::FewSwitchCables))
    edge.insert(raw(survey.graph.switch_of(one.nodes[0])));
  const auto is_end = [&](std::uint32_t id) {
    return std::ranges::count_if(survey.levels.neighbours[id],
                                 [&](const auto& to) { return edge.contains(to.first); }) < 2;
  };
  if (std::ranges::count_if(edge, is_end) * 4 > std::ssize(edge) || edge.size() < shortest_mesh_edge)
    return {};
  std::set<NodeId> found;
  for (const std::uint32_t id : edge) {
    if (!is_end(id)) found.insert(survey.graph.node_of(SwitchId{id}));
  }
  return found;
}

}  // namespace

std::vector<graphs::AnomalyCase> unexplained_shortages(const Survey& survey, std::span<const Hole> holes) {
  std::map<NodeId, unsigned> at, above;
  for (const Hole& hole : holes) {
    if (!survey.fabric.node(hole.lower).is_switch()) continue;
    ++above[hole.lower];
    ++at[hole.lower];
    ++at[hole.upper];
  }
  const std::set<NodeId> by_design =
      survey.levels.shape == Shape::Tree ? with_usual_uplinks(survey, above) : along_an_edge(survey);
  std::vector<graphs::AnomalyCase> left;
  for (const graphs::AnomalyCase& one : survey.cases(Kind::FewSwitchCables)) {
    if (!by_design.contains(one.nodes[0]) && one.lacking > at[one.nodes[0]])
      left.emplace_back(one).lacking -= at[one.nodes[0]];
  }
  return left;
}

void add_paired_holes(const Survey& survey, Deviations& deviations) {
  if (survey.levels.shape == Shape::Tree) return;
  Bundles lacking;
  for (const graphs::AnomalyCase& one : unexplained_shortages(survey, deviations.holes))
    lacking[raw(survey.graph.switch_of(one.nodes[0]))] = one.lacking;
  if (lacking.empty() || lacking.size() > most_paired_switches) return;
  const auto pair_up = [&](std::uint32_t a, std::uint32_t b) {
    deviations.holes.push_back({survey.graph.node_of(SwitchId{a}), survey.graph.node_of(SwitchId{b})});
    for (const std::uint32_t end : {a, b}) {
      if (--lacking[end] == 0) lacking.erase(end);
    }
  };
  for (const UsualCable& usual : usual_cables(survey)) {
    Partners partners = likely_partners(survey, lacking, usual);
    const auto is_settled = [&](std::uint32_t id) {
      return lacking.contains(id) && partners[id].size() <= lacking[id];
    };
    for (const auto& [a, others] : Partners(partners)) {
      for (const std::uint32_t b : others) {
        if (a > b || !is_settled(a) || !is_settled(b)) continue;
        pair_up(a, b);
        partners[a].erase(b);
        partners[b].erase(a);
      }
    }
  }
  // The last two must lack the same cables.
  while (lacking.size() == 2 && lacking.begin()->second == lacking.rbegin()->second)
    pair_up(lacking.begin()->first, lacking.rbegin()->first);
}

}  // namespace weft::diagnosis
