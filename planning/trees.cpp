// The families of fat trees. They differ in which adapters share a leaf, and in whether the rails are joined.
//
// A design is made for the machine once it has grown. Each phase then buys the leaves that its hosts need,
// and only the spines and cores that so many leaves need.
#include <algorithm>
#include <numeric>

#include "planning/families.hpp"
#include "planning/upper_levels.hpp"
#include "support/divide_up.hpp"

namespace weft::plan {
namespace {

struct TreeStyle {
  std::string_view family;
  bool by_rail = false;  // a leaf serves adapters of one number
  unsigned planes = 1;   // separate networks; adapter r is in plane r modulo this
};

unsigned rails_of(const Brief& brief) {
  return std::ranges::max(brief.groups, {}, &HostGroup::adapters_per_host).adapters_per_host;
}

/// Adapters that fill one leaf after another.
struct LeafLine {
  std::size_t group = 0;  // the first that it serves
  unsigned rail = 0;
  std::vector<std::size_t> seated;  // after each phase
};

class Seating {
 public:
  Seating(const Brief& brief, TreeStyle style) : line_of_(brief.groups.size()) {
    for (std::size_t group = 0; group < brief.groups.size(); ++group) {
      for (unsigned adapter = 0; adapter < brief.groups[group].adapters_per_host; ++adapter) {
        const unsigned rail = style.by_rail ? adapter : 0;
        // Where rails are joined, another group on a leaf would shift its hosts against those of the other
        // rails.
        const bool may_share = !style.by_rail || style.planes == rails_of(brief);
        auto line = std::ranges::find_if(lines, [&](const LeafLine& other) {
          return other.rail == rail &&
                 (other.group == group ||
                  (may_share && brief.attachments[other.group].rate == brief.attachments[group].rate));
        });
        if (line == lines.end())
          line = lines.insert(line, {group, rail, std::vector<std::size_t>(brief.phases.size())});
        line_of_[group].push_back(line - lines.begin());
        std::size_t hosts = 0;
        for (std::size_t phase = 0; phase < brief.phases.size(); ++phase)
          line->seated[phase] += hosts += brief.phases[phase].hosts[group];
      }
    }
  }

  /// The line of each adapter, and its place there, in the order of `Brief::finish`.
  std::vector<std::pair<std::size_t, std::size_t>> seats(const Brief& brief) const {
    std::vector<std::pair<std::size_t, std::size_t>> all;
    std::vector<std::size_t> next(lines.size());
    for (const Phase& phase : brief.phases) {
      for (std::size_t group = 0; group < line_of_.size(); ++group) {
        for (unsigned host = 0; host < phase.hosts[group]; ++host) {
          for (const std::size_t line : line_of_[group]) all.emplace_back(line, next[line]++);
        }
      }
    }
    return all;
  }

  std::vector<LeafLine> lines;

 private:
  std::vector<std::vector<std::size_t>> line_of_;  // by group and adapter
};

struct TreeDesign {
  Brief brief;
  TreeStyle style;
  Seating seating{brief, style};
  unsigned uplinks = 0;

  TreeForm form() const {
    return {uplinks, brief.upper->ports / 2 * 2, brief.groups.size() > 1 || brief.phases.size() > 1};
  }
  unsigned seats(const LeafLine& line) const {
    return seats_on(*brief.leaf, uplinks, brief.attachments[line.group]);
  }

  /// Empty if a leaf holds no adapter.
  std::vector<std::size_t> leaves_by_plane() const {
    std::vector<std::size_t> leaves(style.planes);
    for (const LeafLine& line : seating.lines) {
      if (seats(line) == 0) return {};
      leaves[line.rail % style.planes] += divide_up(line.seated.back(), seats(line));
    }
    return leaves;
  }

  /// Nothing if it cannot be built.
  std::optional<std::size_t> switch_count() const {
    std::size_t count = 0;
    for (const std::size_t leaves : leaves_by_plane()) {
      if (form().levels(leaves) == 0) return std::nullopt;
      count += leaves + form().upper_switches(leaves);
    }
    return count > 0 && brief.is_addressable(count) ? std::optional(count) : std::nullopt;
  }

  std::string shape() const {
    const unsigned levels = form().levels(std::ranges::max(leaves_by_plane()));
    const std::string tree =
        levels == 1 ? "one switch"
                    : fmt::format("{} levels, {}:{}", levels, brief.leaf->ports - uplinks, uplinks);
    return style.planes == 1 ? tree : fmt::format("{} x {}", style.planes, tree);
  }

  /// Returns the leaves of each line. They come group by group, then in the order of their purchase, and then
  /// rail by rail, so that in three levels a rail lies in as few pods as it can.
  std::vector<std::vector<NodeId>> add_leaves(Blueprint& blueprint,
                                              std::vector<std::vector<NodeId>>& by_plane) const {
    std::vector<std::vector<NodeId>> leaves(seating.lines.size());
    for (std::size_t group = 0; group < brief.groups.size(); ++group) {
      for (unsigned phase = 1; phase <= brief.phases.size(); ++phase) {
        for (std::size_t i = 0; i < leaves.size(); ++i) {
          const LeafLine& line = seating.lines[i];
          while (line.group == group && leaves[i].size() * seats(line) < line.seated[phase - 1]) {
            leaves[i].push_back(
                blueprint.add_switch("leaf", *brief.leaf, 0, phase, brief.attachments[group].half));
            by_plane[line.rail % style.planes].push_back(leaves[i].back());
          }
        }
      }
    }
    return leaves;
  }

  Blueprint build() const {
    Blueprint blueprint = brief.start();
    std::vector<std::vector<NodeId>> by_plane(style.planes);
    const std::vector<std::vector<NodeId>> leaves = add_leaves(blueprint, by_plane);
    std::vector<UpperLevels> planes(style.planes, {blueprint, form(), *brief.upper});
    std::vector<Links> trunks(brief.phases.size());
    for (unsigned phase = 1; phase <= trunks.size(); ++phase) {
      for (unsigned plane = 0; plane < style.planes; ++plane) {
        std::vector<Pod> pods(divide_up(by_plane[plane].size(), form().pod_size()));
        for (std::size_t i = 0; i < by_plane[plane].size(); ++i) {
          if (blueprint.devices[by_plane[plane][i]].phase <= phase)
            pods[i / form().pod_size()].push_back({by_plane[plane][i], uplinks});
        }
        planes[plane].wire(pods, phase, trunks[phase - 1]);
      }
    }
    if (style.planes == 1 && !form().lean_pods) {  // it is the generator's tree
      blueprint.draft.family = style.family;
      std::array<int, 3> counts{};
      for (const NodeId id : blueprint.devices.ids()) {
        const unsigned level = blueprint.devices[id].level;
        blueprint.draft.nodes[id].coordinates = {static_cast<int>(level), counts.at(level)++};
      }
    }
    const auto seats_taken = seating.seats(brief);
    brief.finish(blueprint, std::move(trunks), [&](std::size_t adapter) {
      const auto [line, seat] = seats_taken[adapter];
      return leaves[line][seat / seats(seating.lines[line])];
    });
    return blueprint;
  }

  Candidate candidate() const {
    return {.family = std::string(style.family),
            .shape = shape(),
            .model = brief.model_names(),
            .build = [design = *this] { return design.build(); },
            .is_tree = true};
  }
};

/// For each band of tapers, the tree that gives an uplink for the fewest switches: the count of top switches
/// must divide the uplinks, so neighbouring tapers differ a lot.
std::vector<Candidate> trees(const Brief& brief, TreeStyle style) {
  TreeDesign tree{brief, style};
  if (tree.switch_count())
    return brief.leaf == brief.upper ? std::vector{tree.candidate()} : std::vector<Candidate>();
  const unsigned radix = brief.leaf->ports / 2 * 2;
  std::vector<Candidate> found;
  unsigned uplinks = radix / 2;
  for (const double steepest : {1.0, 1.4, 1.7, 2.0, 3.0, 4.0, 7.0}) {
    unsigned best = 0;
    double best_worth = 0;
    for (; uplinks > 0 && radix - uplinks <= steepest * uplinks; --uplinks) {
      tree.uplinks = uplinks;
      const auto switches = tree.switch_count();
      const double worth = switches ? uplinks / static_cast<double>(*switches) : 0;
      if (worth > best_worth) std::tie(best, best_worth) = std::pair(uplinks, worth);
    }
    tree.uplinks = best;
    if (best > 0) found.push_back(tree.candidate());
  }
  return found;
}

}  // namespace

std::vector<Candidate> fat_trees(const Brief& brief) { return trees(brief, {"fattree"}); }

std::vector<Candidate> rail_trees(const Brief& brief) {
  return rails_of(brief) > 1 ? trees(brief, {"rail", true}) : std::vector<Candidate>();
}

// Wang, Ghobadi, Shakeri, Zhang and Hasani, "Rail-only", 2024.
std::vector<Candidate> rail_only_trees(const Brief& brief) {
  return rails_of(brief) > 1 ? trees(brief, {"rail-only", true, rails_of(brief)}) : std::vector<Candidate>();
}

std::vector<Candidate> multi_plane_trees(const Brief& brief) {
  std::vector<Candidate> found;
  for (const unsigned planes : {2U, 4U}) {
    if (planes < rails_of(brief) && rails_of(brief) % planes == 0)
      std::ranges::move(trees(brief, {"multi-plane", true, planes}), std::back_inserter(found));
  }
  return found;
}

}  // namespace weft::plan
