// In Slurm's tree a switch has either nodes or switches below it, a job runs only under one switch, a node on
// two leaves draws a warning, and every line slows scheduling. So the fabric becomes a true tree: rails and
// spines that serve the same nodes share a line, and a fabric without a top gets one.
#include "report/exports/slurm_tree.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <re2/re2.h>

#include "report/exports/properties.hpp"
#include "report/layout/layout.hpp"
#include "support/error.hpp"
#include "topologies/graph/distances.hpp"
#include "topologies/machines.hpp"
#include "topologies/node_names.hpp"

namespace weft::exports {
namespace {

/// Anything else would be syntax to Slurm.
std::string safe_name(std::string name) {
  static const RE2 unsafe("[^A-Za-z0-9_.-]+");
  static const RE2 ends("^[_.-]+|[_.-]+$");
  RE2::GlobalReplace(&name, unsafe, "_");
  RE2::GlobalReplace(&name, ends, "");
  return name.empty() ? "unnamed" : name;
}

/// What is cabled to something: nodes with their Gbit/s, or lines with their numbers of cables.
using Below = std::map<std::string, unsigned>;

/// Switches that Slurm is to take for one.
struct Team {
  std::vector<SwitchId> members;
  Below first;  // of the first member
  Below all;
};

/// Joins switches that have more than half of what is below each in common.
class Teams {
 public:
  void add(SwitchId id, const Below& below) {
    std::map<std::size_t, std::size_t> shared;  // with each team
    for (const auto& entry : below) {
      for (const std::size_t team : teams_over_[entry.first]) ++shared[team];
    }
    const auto like = std::ranges::find_if(shared, [&](const auto& entry) {
      return 2 * entry.second > std::max(below.size(), list[entry.first].first.size());
    });
    if (like == shared.end()) {
      for (const auto& entry : below) teams_over_[entry.first].push_back(list.size());
    }
    Team& team = like == shared.end() ? list.emplace_back(Team{{}, below}) : list[like->first];
    team.members.push_back(id);
    for (const auto& [name, cables] : below) team.all[name] += cables;
  }

  /// What several teams are cabled to goes to the one with most bandwidth to it, or else to the largest. But
  /// a leaf that serves the nodes of many others, as one for storage does, says little about where a node is.
  /// So among leaves, the one that shares nodes with fewest others wins a tie.
  std::map<std::string, const Team*> owners(bool of_nodes) const {
    std::map<std::string, std::vector<const Team*>> claims;
    for (const Team& team : list) {
      for (const auto& entry : team.all) claims[entry.first].push_back(&team);
    }
    std::map<const Team*, std::pair<std::ptrdiff_t, std::ptrdiff_t>> focus;
    for (const Team& team : list) {
      std::set<const Team*> rivals;
      for (const auto& entry : team.all)
        rivals.insert(claims[entry.first].begin(), claims[entry.first].end());
      if (of_nodes) focus[&team] = {-std::ssize(rivals), -std::ssize(team.members)};
    }
    std::map<std::string, const Team*> result;
    for (const auto& claim : claims) {
      result[claim.first] = std::ranges::max(claim.second, {}, [&](const Team* team) {
        return std::tuple(team->all.at(claim.first), focus[team], team->all.size());
      });
    }
    return result;
  }

  std::vector<Team> list;

 private:
  std::map<std::string, std::vector<std::size_t>> teams_over_;
};

class SlurmTreeBuilder {
 public:
  explicit SlurmTreeBuilder(const Fabric& fabric) : fabric_(fabric), graph_(fabric.graph()) {
    const std::vector<Machine> all = machines(fabric.draft());
    std::map<std::string_view, unsigned> uses;  // Slurm knows a node by its short host name
    for (const Machine& machine : all) ++uses[without_domain(machine.name)];
    for (const Machine& machine : all) {
      if (machine.nameless) {
        ++nameless_;
        continue;
      }
      const std::string name(without_domain(machine.name));
      for (const Guid adapter : machine.adapters)
        machine_of_[adapter] = safe_name(uses[name] == 1 ? name : machine.name);
    }
  }

  SlurmTree build() && {
    std::vector<std::vector<SwitchId>> parts = graphs::connected_parts(graph_);
    put_compute_fabric_first(parts);
    for (std::vector<SwitchId>& part : parts) add_part(part);
    if (tree_.switches.empty())
      throw InputError(fabric_.name(), "no adapter on a switch has a description that names its host");
    if (nameless_ > 0) {
      tree_.remarks.push_back(
          fmt::format("adapters left out, as their descriptions name no one host: {}", nameless_));
    }
    if (!bypassed_.empty()) {
      tree_.remarks.push_back(
          "switches whose nodes are listed under another leaf, all or some, as a node can have only one: " +
          slurm_host_list(bypassed_));
    }
    return std::move(tree_);
  }

 private:
  int level(SwitchId id) const {
    return structure_.shape == layout::Shape::Tiers ? structure_.coordinates[id][0] : 0;
  }

  std::string name_of(SwitchId id) const {
    constexpr std::size_t longest = 50;  // with a suffix, within the 64 characters that Slurm takes
    const std::string name = safe_name(split_description(fabric_.node(id).description).label());
    return safe_name(name.substr(name.size() - std::min(name.size(), longest)));
  }

  std::string add_line(SlurmSwitch line) {
    const std::string wanted = line.name;
    while (!taken_.emplace(line.name, 1).second) line.name = fmt::format("{}_{}", wanted, ++taken_[wanted]);
    return tree_.switches.emplace_back(std::move(line)).name;
  }

  Below nodes_on(SwitchId id) const {
    Below nodes;
    for (const EndpointId at : graph_.endpoints_at(id)) {
      const PortRef port = graph_.endpoints()[at].port;
      const auto machine = machine_of_.find(fabric_.node(port.node).guid);
      if (machine == machine_of_.end()) continue;
      const double gbps = data_rate_gbps(fabric_.cables()[fabric_.cable_at(port).value()].rate);
      nodes[machine->second] += std::max<unsigned>(std::lround(gbps), 1);
    }
    return nodes;
  }

  /// Nodes that an earlier part of the fabric has are left to it.
  Below new_nodes_on(SwitchId id) {
    Below nodes = nodes_on(id);
    if (std::erase_if(nodes, [&](const auto& node) { return listed_nodes_.contains(node.first); }) > 0)
      bypassed_.insert(name_of(id));
    return nodes;
  }

  /// Of parts that share nodes, jobs use the one that gives those most bandwidth, or else has most switches.
  void put_compute_fabric_first(std::vector<std::vector<SwitchId>>& parts) const {
    std::map<std::string, std::map<SwitchId, std::size_t>> bandwidths;  // by node and a part's first switch
    for (const std::vector<SwitchId>& part : parts) {
      for (const SwitchId id : part) {
        for (const auto& [node, gbps] : nodes_on(id)) bandwidths[node][part.front()] += gbps;
      }
    }
    IdVector<SwitchId, std::size_t> shared(graph_.switch_count());
    for (const auto& [node, by_part] : bandwidths) {
      for (const auto& [first, gbps] : by_part) shared[first] += by_part.size() > 1 ? gbps : 0;
    }
    std::ranges::stable_sort(parts, std::greater{}, [&](const std::vector<SwitchId>& part) {
      return std::pair(shared[part.front()], shared[part.front()] > 0 ? part.size() : 0);
    });
  }

  /// The lines without a parent that stand for the switch's own hosts or for switches below it.
  Below lines_below(SwitchId id) const {
    Below lines;
    if (orphans_.contains(line_of_[id])) ++lines[line_of_[id]];
    for (const ChannelId channel : graph_.channels_from(id)) {
      const SwitchId other = graph_.channels()[channel].to;
      if (level(other) < level(id) && orphans_.contains(line_of_[other])) ++lines[line_of_[other]];
    }
    return lines;
  }

  /// Adds a line for each team of `switches`.
  void add_level(const std::vector<SwitchId>& switches, bool of_nodes) {
    Teams teams;
    for (const SwitchId id : switches) {
      const Below below = of_nodes ? new_nodes_on(id) : lines_below(id);
      if (!below.empty()) teams.add(id, below);
    }
    const std::map<std::string, const Team*> owners = teams.owners(of_nodes);
    for (const Team& team : teams.list) {
      SlurmNames children;
      for (const auto& entry : team.all) {
        if (owners.at(entry.first) == &team) children.insert(entry.first);
      }
      if (!children.empty()) add_team(team.members, children, of_nodes);
      if (!of_nodes || children.size() == team.all.size()) continue;
      for (const SwitchId id : team.members) bypassed_.insert(name_of(id));
    }
  }

  void add_team(const std::vector<SwitchId>& members, const SlurmNames& children, bool of_nodes) {
    const SwitchId first = members.front();
    SlurmNames others;
    for (std::size_t i = 1; i < members.size(); ++i) others.insert(name_of(members[i]));
    const std::string name = add_line(
        {name_of(first) + (of_nodes && level(first) > 0 ? "-hosts" : ""), of_nodes, children, others});
    for (const std::string& child : children) {
      if (of_nodes) listed_nodes_.insert(child);
      if (!of_nodes) orphans_.erase(child);
    }
    orphans_[name] = structure_.shape == layout::Shape::Groups ? structure_.coordinates[first][0] : 0;
    for (const SwitchId id : members) line_of_[id] = name;
  }

  void add_part(std::vector<SwitchId>& part) {
    std::ranges::sort(
        part, {}, [&](SwitchId id) { return std::tie(fabric_.node(id).description, fabric_.node(id).guid); });
    add_level(part, true);
    std::map<int, std::vector<SwitchId>> levels;
    for (const SwitchId id : part) levels[level(id)].push_back(id);
    levels.erase(0);
    for (const auto& entry : levels) add_level(entry.second, false);
    if (orphans_.size() > 1) add_top();
    orphans_.clear();
  }

  void add_top() {
    const auto add = [&](std::string name, const SlurmNames& children) {
      return add_line({.name = std::move(name), .children = children, .made_up = true});
    };
    std::map<int, SlurmNames> groups;
    for (const auto& [name, group] : orphans_) groups[group].insert(name);
    SlurmNames tops;
    for (const auto& [group, members] : groups)
      tops.insert(add(groups.size() > 1 ? fmt::format("group{}", group) : "fabric", members));
    if (tops.size() > 1) add("fabric", tops);
  }

  const Fabric& fabric_;
  const SwitchGraph& graph_;
  layout::Structure structure_ = layout::find_structure(fabric_);
  std::map<Guid, std::string> machine_of_;
  std::size_t nameless_ = 0;
  IdVector<SwitchId, std::string> line_of_ = IdVector<SwitchId, std::string>(graph_.switch_count());
  std::map<std::string, int> orphans_;  // lines that have no parent yet, with their groups
  SlurmNames listed_nodes_;
  SlurmNames bypassed_;                    // leaves that have lost nodes to another line
  std::map<std::string, unsigned> taken_;  // with the number of the last copy
  SlurmTree tree_;
};

}  // namespace

SlurmTree slurm_tree(const Fabric& fabric) { return SlurmTreeBuilder(fabric).build(); }

std::string slurm_host_list(const SlurmNames& names) {
  static const RE2 numbered(R"((.*?)(\d{1,9}))");
  std::map<std::pair<std::string, std::size_t>, std::vector<unsigned>> series;  // by prefix and digits
  for (const std::string& name : names) {
    std::string prefix = name, digits;
    RE2::FullMatch(name, numbered, &prefix, &digits);
    series[{prefix, digits.size()}].push_back(digits.empty() ? 0 : std::stoul(digits));
  }
  std::string list;
  for (const auto& [key, numbers] : series) {
    const auto& [prefix, width] = key;
    std::string ranges;
    for (std::size_t first = 0, last = 0; width > 0 && first < numbers.size(); first = ++last) {
      while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
      ranges += fmt::format("{}{:0{}}", first == 0 ? "" : ",", numbers[first], width);
      if (last > first) ranges += fmt::format("-{:0{}}", numbers[last], width);
    }
    if (numbers.size() > 1) ranges = fmt::format("[{}]", ranges);
    list += fmt::format("{}{}{}", list.empty() ? "" : ",", prefix, ranges);
  }
  return list;
}

}  // namespace weft::exports
